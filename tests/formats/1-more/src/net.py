MAX_RETRIES = 3


def get(url, attempt):
    return attempt(url, MAX_RETRIES)
