from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options


class Page(HTMLParser):
    """Markdown as GitHub's library renders it."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.links, self.code, self.text, self._in_code = [], [], [], "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self._in_code = tag == "code"
        self.tags += [tag] * (tag != "code")
        self.links += [value for name, value in attributes if name == "href"]

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_data(self, data):
        if self._in_code:
            self.code.append(data)
        else:
            self.text += data
