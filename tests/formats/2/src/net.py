from transport import attempt

MAX_RETRIES = 3


def get(url):
    return attempt(url, MAX_RETRIES)
