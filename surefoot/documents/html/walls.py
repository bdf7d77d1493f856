"""Pages that answer 200 and are not the source: bot checks, login walls, not-found and parked pages, and script shells.

Articles about these things use the same words. So a phrase counts only as a whole title or heading, or on a page
with little else to say.
"""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from surefoot.documents.document import Document, UnreadableError

# Characters of main text below which a page may be a wall, and below which it has next to nothing on it.
SHORT, TINY = 1500, 350
BLANK = 80


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases))


THING = (
    r"(page|article|url|content|post|document|resource|product|item|video)( that)?"
    r"( you| you're| you are| you were| you've)?( requested| looking for| (trying|tried) to (reach|access|view))?"
)
NOT_FOUND = _any_of(
    r"(page|file|article|document|content|post|resource|url|product|item|site)( was| is)? not found",
    f"{THING}"
    r" (could not|couldn't|cannot|can't|can not) be found",
    f"{THING}"
    r" ((does not|doesn't|no longer) (seem to )?exists?( any ?more)?|(is no longer|isn't|is not) (available|here)"
    r"|(is|has gone|went) (missing|gone|unavailable)|(has been|was) (removed|deleted|(re)?moved or (re|de)\w+ed))",
    rf"(can't|cannot|couldn't|could not|unable to) (seem to )?(find|locate) ((the|that|this) (requested )?{THING}"
    r"|what you('re| are| were) looking for)",
    r"there('s| is) nothing( to see)? here|nothing (was found )?at this (address|location|url)|no such page",
    r"there isn't a github pages site here|(link|page) (is broken|has expired)",
    r"seite( wurde| konnte)?( leider)? nicht gefunden( werden)?|seite existiert( leider)? nicht( mehr)?",
    r"page (introuvable|non trouvée|inexistante|n'existe (pas|plus))",
    r"p[áa]gina (no encontrada|não encontrada|non trovata|niet gevonden|no existe)",
    r"no se (ha encontrado|encontró|encuentra) la página",
    r"nie znaleziono strony|strona nie (istnieje|została znaleziona)|stránka nenalezena|sayfa bulunamadı",
    r"sidan (hittades inte|kunde inte hittas)|siden (blev|ble) ikke (fundet|funnet)|sivua ei löytynyt",
    r"страница не найдена|сторінку не знайдено|halaman tidak ditemukan|không tìm thấy trang|الصفحة غير موجودة",
    r"ページ[がは]見つかりません(でした)?|(页面|网页)(不存在|未找到|找不到)|找不到(页面|网页|網頁|頁面)|頁面不存在",
    r"페이지를 찾을 수 없습니다",
)
# What may surround such a phrase in a title that says nothing else.
FILLER = _any_of(
    r"\b(404|410|error|erreur|errore|erro|fehler|ошибка|http|oops|whoops|ups|sorry|we're|we|the|this|that|requested)\b",
    r"\b(uh|oh|hmm+|but|it|looks|seems|like|are|were|unfortunately|apologies)\b",
    r"\b(die|diese|la|cette|esta)\b|お探しの|抱歉|您访问的|\W",
)
BARE_NOT_FOUND = _any_of(r"(error |http |fehler |erreur )?404( error)?", r"(404\W*)?(not found|nothing found)")
DOMAIN = r"((this|the) )?(domain( name)?|web ?site|web page|(www\.)?[\w-]+\.[a-z.]{2,12})( [\w-]+\.[a-z.]{2,12})?"
PARKED = _any_of(
    rf"{DOMAIN} (is|may be|might be) (for sale|available for (sale|purchase)|parked\b.{{0,60}})",
    r"(buy|get|purchase) this domain( name)?|domain (for sale|parking|(has )?expired)|parked domain",
    r"(this|the) (domain( name)?|account|site|website) (has expired|(has been|is) suspended)|account suspended",
    r"(diese )?domain (steht zum verkauf|kaufen|ist zu verkaufen)|ce (nom de )?domaine est (à|en) vendr?e",
    r"este dominio está (a la|en) venta|welcome to nginx|apache2? \w+ default page|future home of something quite cool",
)
BOT_TITLE = _any_of(
    r"just a moment|one moment,? please|attention required|access denied|access to this page has been denied",
    r"are you a (robot|human)|(robot|bot|security|browser) check|(human|bot|security) verification|robot or human",
    r"verify(ing)? (that )?you are (a )?human|pardon our interruption|checking your browser|client challenge",
    r"making sure you're not a bot|ddos-guard|request (rejected|blocked)|(403 )?forbidden|too many requests|captcha",
    r"vercel security checkpoint|einen moment|nur einen moment|un instant|un momento",
    r"请稍候|安全验证|しばらくお待ちください",
)
BOT_TEXT = _any_of(
    r"(verify|verifying|confirm|prove) (that )?you('re| are) (a human|human|not a (ro)?bot)",
    r"checking (your browser|if the site connection is secure)|enable javascript and cookies to continue",
    r"unusual traffic from your|complete the (security check|captcha)|press (&|and) hold to confirm",
    r"incapsula incident id|you have been blocked|make sure you're not a robot|please enable js and disable any ad",
    r"dass sie (ein mensch|kein roboter) sind|que vous (êtes (un )?humain|n'êtes pas un robot)|que no eres un robot",
)
BOT_MARKUP = ("_cf_chl_opt", "captcha-delivery.com", "px-captcha", "_Incapsula_Resource", "anubis_challenge")
LOGIN_TITLE = _any_of(
    r"(please )?(log ?in|sign[ -]?in|sign up)( or (sign up|register))?( (to|required)\b.{0,40})?",
    r"authentication required|subscribe to (read|continue)|anmelden|anmeldung|connexion|se connecter",
    r"iniciar sesión|accedi|inloggen|entrar|вход|登录|ログイン|로그인",
)
LOGIN_FORM = _any_of(
    r"\b(log ?in|sign[ -]?(in|up|on)|pass(word|wort|key)|e-?mail|user ?name|remember me|continue|next|account|sso)\b",
    r"welcome back|anmelden|mot de passe|contraseña",
)
LOGIN_TEXT = _any_of(
    r"(log ?in|sign in|subscribe|register|create (a free|an) account) to (continue|read|view|see|access|keep reading)",
    r"you (must|need to) (be logged in|be signed in|log in|sign in) to (view|read|see|access|continue)",
    r"(article|content|story) is (only )?(available |reserved )?(to|for) (subscribers|members)",
    r"melden sie sich an, um|réservé aux abonnés|connectez-vous pour|inicia sesión para",
)
NEEDS_SCRIPTS = _any_of(
    r"(enable|turn on|activate|requires?|needs?) javascript|without javascript|javascript (is )?(required|disabled)",
    r"javascript (must be|is not|needs to be) (enabled|available)|javascript (aktivieren|を有効)",
    r"(activer|activez|habilit[ae]r?|activa|启用) ?(le )?javascript",
)
LOADING = re.compile(r"(loading|please wait|redirecting|wird geladen|chargement|cargando)\b.{0,25}")
MOUNT_POINT = re.compile(r"<div id=[\"']?(root|app|__next|__nuxt|___gatsby)[\"']?>\s{0,99}</div>|<app-root>")
HIDDEN_LINE = re.compile(r"^\[hidden\] .{0,80}$\n?", re.MULTILINE)
TITLE_PARTS = re.compile(r" [-–—·•»/] |\||: |::")


@dataclass(frozen=True)
class Signs:
    has_scripts: bool
    asks_password: bool
    asks_name: bool
    markup: str
    url: str
    is_whole: bool


def signs(tree: LexborHTMLParser, markup: str, url: str, is_whole: bool) -> Signs:
    wanted = ("script", "input[type=password]", "input[type=email],form input[type=text],form input:not([type])")
    has_scripts, asks_password, asks_name = (tree.css_first(selector) is not None for selector in wanted)
    return Signs(has_scripts, asks_password, asks_name, markup, url, is_whole)


def check_page(document: Document, headings: list[str], signs: Signs) -> None:
    main = document.text[slice(*document.main)]
    # Pages carry their error messages and login boxes hidden, for when they are needed.
    main = HIDDEN_LINE.sub("", main).strip() or main
    # Menus and footers are short lines, and make a wall look longer than it is.
    prose = sum(len(line) for line in main.split("\n") if len(line) > BLANK)
    if prose > SHORT:
        return
    titles = [_plain(part) for title in (document.title, *headings) for part in TITLE_PARTS.split(title)]
    text = _plain(main[: 2 * SHORT])
    if _is_bot_check(titles, text, signs):
        raise UnreadableError("blocked", "The site answered with a bot check, not the page.")
    if _is_not_found(titles, text, prose, signs):
        raise UnreadableError("not-found", "The page says that it was not found.")
    if _is_parked(titles, text, prose):
        raise UnreadableError("not-found", "The site is gone: its domain is parked, suspended or for sale.")
    if _is_login_wall(titles, text, signs):
        raise UnreadableError("blocked", "The page asks for a login or a subscription.")
    if signs.is_whole and _is_shell(text, _plain(document.title), signs):
        raise UnreadableError("script-shell", "The page has no text until a browser runs its scripts.")


def _plain(text: str) -> str:
    return text.lower().replace("’", "'").strip(" \n.…!?。！")


def _is_bot_check(titles: list[str], text: str, signs: Signs) -> bool:
    if len(text) > SHORT:
        return False
    titled, worded = any(map(BOT_TITLE.fullmatch, titles)), bool(BOT_TEXT.search(text))
    marked = any(mark in signs.markup for mark in BOT_MARKUP)
    if len(text) > TINY or not signs.is_whole:
        return titled and (worded or marked)
    return titled or worded or (marked and len(text) < BLANK)


def _is_not_found(titles: list[str], text: str, prose: int, signs: Signs) -> bool:
    if any(NOT_FOUND.search(title) and not FILLER.sub("", NOT_FOUND.sub("", title)) for title in titles):
        return True
    # "404 Not Found" is also the title of reference pages, which have more to say unless they were cut off.
    named_404 = "404" in signs.url.rstrip("/").rpartition("/")[2]
    is_reference = prose > TINY or (named_404 and (len(text) > TINY or not signs.is_whole))
    if not is_reference and any(map(BARE_NOT_FOUND.fullmatch, titles)):
        return True
    return signs.is_whole and len(text) <= TINY and any(_opens_with(NOT_FOUND, line) for line in text.split("\n"))


def _opens_with(phrase: re.Pattern[str], line: str) -> bool:
    found = phrase.search(line)
    return found is not None and not FILLER.sub("", line[: found.start()])


def _is_parked(titles: list[str], text: str, prose: int) -> bool:
    sentences = re.split(r"[.!?] |\n", text) if len(text) <= 2 * TINY else []
    return prose <= 2 * TINY and any(PARKED.fullmatch(_plain(said)) for said in (*titles, *sentences))


def _is_login_wall(titles: list[str], text: str, signs: Signs) -> bool:
    titled, worded = any(map(LOGIN_TITLE.fullmatch, titles)), bool(LOGIN_TEXT.search(text))
    if signs.asks_password and (titled or (worded and len(text) <= 2 * TINY)):
        return True
    lines = text.split("\n")
    is_form = len(text) <= 2 * TINY and sum(bool(LOGIN_FORM.search(line)) for line in lines) >= max(len(lines) * 0.6, 2)
    if is_form and (signs.asks_password or (titled and signs.asks_name)):
        return True
    return worded and len(text) <= TINY and signs.is_whole


def _is_shell(text: str, title: str, signs: Signs) -> bool:
    if not text:
        return True
    if not signs.has_scripts or len(text) > 2 * TINY:
        return False
    lines = [_plain(line) for line in text.split("\n")]
    content = [
        line for line in lines if line != title and not NEEDS_SCRIPTS.search(line) and not LOADING.fullmatch(line)
    ]
    waits = len(content) < len(lines) - lines.count(title) or MOUNT_POINT.search(signs.markup)
    return not content or (bool(waits) and max(map(len, content)) < BLANK / 2)
