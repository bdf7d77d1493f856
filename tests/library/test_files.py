"""Files as people and Windows save them."""

import pytest

from surefoot.files import decode, encoding_of

TEXTS = ["café", "£5", "São João", "It’s “5 €” – naïve…\nØ", "<meta charset=koi8-r>é", "plain"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_the_text_is_the_same_however_it_was_saved(text, encoding):
    data = text.replace("\n", "\r\n").encode(encoding)
    assert decode(data) == text
    assert data.endswith(text[-1].encode(encoding_of(data)))


def test_any_bytes_give_text_and_no_warning(caplog):
    assert [decode(data) for data in (b"", b"\xef\xbb\xbf", b"\xfe\xff\0a", b"a\x81")] == ["", "", "a", "a\x81"]
    assert not caplog.records
