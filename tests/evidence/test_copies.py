import random
import textwrap
from zlib import crc32

from surefoot.prose.copies import are_copies, is_copy_of_stored, shingles

BANNER = (
    "We use cookies to improve your experience on this website, to measure its audience and to show you offers "
    "from our partners. By going on you accept the terms that our privacy notice sets out in full."
)


def article(seed, paragraphs=6):
    chance = random.Random(seed)
    return [" ".join(f"word{chance.randrange(500)}" for _ in range(40)) + "." for _ in range(paragraphs)]


def copies(a, b):
    return are_copies(shingles("\n".join(a)), shingles("\n".join(b)))


def test_a_reprint_is_a_copy_though_cut_restyled_and_wrapped_in_another_site():
    reprint = ["Home", *article(2, 2), *(paragraph.upper() for paragraph in article(1)[:4]), "Contact"]
    assert copies(article(1), reprint)
    assert copies(reprint, article(1))


def test_a_hard_wrapped_copy_is_a_copy():
    assert copies(article(1), [textwrap.fill(paragraph, 70) for paragraph in article(1)])


def test_articles_that_share_one_paragraph_are_not_copies():
    assert not copies(article(1), [*article(2), article(1)[0]])


def test_menus_and_banners_make_no_copies():
    furniture = [BANNER, *(f"Section {number} of the menu" for number in range(50))]
    assert shingles("\n".join(furniture)) == frozenset()
    assert not copies(furniture, furniture)


def test_a_short_notice_is_a_copy_under_another_headline():
    notice = "The company said on Monday that it would close its plant in the north and move all work to the coast."
    assert copies(["Plant to close", notice], ["Jobs move", notice, "Our reporter " + "adds a few words " * 4])


def test_chinese_is_compared_by_characters():
    chance = random.Random(5)
    first, second = ("".join(chr(0x4E00 + chance.randrange(800)) for _ in range(200)) for _ in range(2))
    assert copies([first], ["转载：" + first[:150]])
    assert not copies([first], [second])


def test_shingles_can_be_stored_because_they_do_not_depend_on_the_process():
    assert shingles("a " * 15) == {crc32(b"a a a a a")}


def test_a_sample_of_stored_hashes_gives_the_same_verdict_as_all_of_them():
    pick, verdicts = random.Random(1), set()
    for _ in range(200):
        own, other = ({pick.getrandbits(32) for _ in range(pick.choice((0, 12, 300, 3000)))} for _ in range(2))
        other |= set(pick.sample(sorted(own), int(len(own) * pick.choice((0, 0.05, 0.39, 0.41, 1)))))
        verdict = are_copies(frozenset(own), frozenset(other))
        assert is_copy_of_stored(frozenset(own), list(other)) == verdict
        verdicts.add(verdict)
    assert verdicts == {True, False}
