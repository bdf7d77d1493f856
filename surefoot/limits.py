"""Every limit of size, nesting and count on what the program takes in.

Input beyond one is refused, unless the limit's comment says what becomes of the rest.
"""

MB = 1024 * 1024

# Files
TEXT_FILE_BYTES = 20 * MB
CONFIG_BYTES = 1 * MB
PACK_BYTES = 64 * 1024  # a pack goes into every researcher's brief
SETTING_CHARS = 100_000  # the text of one config key, with the files that it names
REPORT_BYTES = 50 * MB
JOURNAL_BYTES = 200 * MB
NESTING = 64
JSON_CONTAINERS = 1_000_000  # lists and objects, each of which takes some 100 bytes
REPORT_TEXT_BYTES = 10 * MB  # once its images are dropped
REPORT_LINES = 300_000
SENTENCE_FIGURES = 100  # an audited sentence with more is data, and its figures are reported as not checked
DOCX_TAGS = 1_500_000
SHEET_CELLS = 1_000_000  # in a workbook's rows as they are set out; a CSV file with more is read as plain text
MERGED_CELLS = 200_000  # in a workbook's merged and linked ranges
ENTRIES = 20_000  # a feed's entries, or a notebook's cells and outputs
MARKDOWN_TOKENS = 300_000  # three to a paragraph or cell; a source with more is read as plain text
PARSED_LINES = 100_000  # longer Markdown or CSV is read as plain text is, with no structure
COLUMN_SPAN = 50  # a wider cell is an author's way to say "all the rest", and counts as this wide
REPEATED_CHARS = 2_000_000  # that merged cells may add to one document
MARKER_RANGE = 50  # numbers in one marker such as [1-3]; a wider range is plain text
REPORT_REFERENCES = 200_000  # pairs of a marker and a source
PACKET_FAULTS = 200  # listed for one packet or manifest, whose check then ends

# One search of local files, which says how many it left out
SEARCH_FILE_BYTES = 2 * MB
SEARCH_SECONDS = 60
SEARCH_MATCHES = 10_000  # held when all are asked for
SEARCH_PATTERN_CHARS = 1000  # a longer one is refused

# A repository's history, whose text says what is left out
LOG_COMMITS = 200  # the newest
COMMIT_FILES = 40  # whose changes are shown
DIFF_LINES = 10_000  # of such a file

# The web
PAGE_BYTES = 20 * MB
SNIFF_BYTES = 32 * 1024  # the rest is not read
HEADER_BYTES = 256 * 1024  # of one reply, its interim replies included
NAMES_A_CALL = 40  # sources for one `read`, or queries for one `search`
SWEEP_PAGES = 250  # in one call; the rest are on its later pages
REDIRECTS = 10
URL_CHARS = 8192
URLS_AS_ARGUMENTS = 32
URLS_IN_FILE = 10_000
REQUESTS_PER_HOST = 8  # at once; the rest wait
PDF_PAGES = 2000
PDF_PAGE_LINKS = 2000
PDF_SECONDS = 30
PDF_MEMORY_BYTES = 1024 * MB
HTML_NESTING = 5000
HTML_TAGS = 500_000
HTML_ATTRIBUTES = 5000
HTML_SECONDS = 10  # of the reading thread's own work, so that a busy machine refuses nothing
BROWSER_REQUESTS = 300  # of one page; later ones fail
BROWSER_BYTES = 60 * MB  # likewise
PAUSE_SECONDS = 3600  # after which a server is asked again, whatever wait it asked for
SERVICE_REPLY_BYTES = 5 * MB
GITHUB_COMMENT_PAGES = 30  # of 100 comments of each kind; the text says that there are more
STACKEXCHANGE_PAGES = 3  # of 100 answers, and of comments; likewise
PACKAGE_VERSIONS = 60  # listed; the rest are counted
PACKAGE_ADVISORIES = 25  # in detail; the rest are named
SEARCH_QUERY_WORDS = 50
SEARCH_QUERY_CHARS = 400

# Runs
QUESTION_CHARS = 4000
OPTION_CHARS = 1000  # a decision, tool, dimension, gate, preference or candidate
OPTION_REPEATS = 12  # dimensions, gates, preferences or candidates in one request
PLAN_PARTS = 40  # parts, items or aspects in one plan
CONTEXT_BYTES = 1 * MB
BRIEF_CONTEXT_CHARS = 40_000  # the rest is cut, and marked so
RESULT_BYTES = 2 * MB
CLAIMS_PER_RESULT = 200
EVIDENCE_PER_CLAIM = 10
FIELD_CHARS = 2000  # any other text in a result
QUOTE_CHARS = 2000
DRAFT_CHARS = 200_000
DRAFT_UNITS = 2000
INVENTORY_MATCHES = 2000
RECALL_WORDS = 64  # later ones are not looked for
IMPORT_SENTENCES = 2_000  # of one report; the rest are counted, and left unchecked
UPSTREAM_DIGESTS = 200  # files read when another tool's folder is taken over; the rest give no claim a source
QUOTE_ROWS = 100_000
COMMAND_OUTPUT_BYTES = 5 * MB


def size(limit: int) -> str:
    return f"{limit // MB} MB" if limit >= MB else f"{limit // 1024} KB"
