"""Each student's link to the exercise on the published site."""

import re
from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from core.errors import InputError
from explorer.course.homework.homework import Homework, Student

PAGE = "exercise.html"


def site_root(address: str) -> str:
    """The site's folder, with its slash, from its address or that of one of its pages."""
    with suppress(ValueError):
        url = urlsplit(address.strip())
        if url.scheme in ("http", "https") and url.hostname and " " not in url.netloc:
            folder = re.sub(r"/[^/]*\.html?$", "", url.path).rstrip("/")
            return f"{url.scheme}://{url.netloc}{quote(folder, safe='/%:@+', errors='replace')}/"
    raise InputError(
        f"--site is a whole address, such as https://example.org/search; not {address!r:.80}."
    )


def link(root: str, homework: Homework, student: Student) -> str:
    """It is relative if `root` is empty."""
    tree = {"data": homework.graph.name} if homework.graph else {"seed": str(student.seed)}
    query = {"method": homework.method, **tree, "student": student.name}
    return f"{root}{PAGE}?{urlencode(query, safe=':', quote_via=quote)}"
