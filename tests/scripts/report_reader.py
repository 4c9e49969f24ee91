"""For the tests of reports: makes real runs, and reads a report back as a browser's parser would."""

import base64
import json
import os
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

# Marking is short and eden small, so that mixed pauses come however the threads are scheduled.
MIXED_RUN = ["cache", "-Xmx32m", "-Xmn2m", "--size", "30000", "--cycles", "4"]
HOSTILE = "</script><!--<img src=x onerror=alert(1)>$\\bad{$ & \"'"


def record(folder, *arguments, status=0):
    command = [os.environ["G1LAB"], "run", *arguments, "--out", folder]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return json.loads((folder / "result.json").read_text())


class Report(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.figures, self.rows, self.warnings, self.data = [], {}, [], [], None
        self._text, self._open = [], (None, {})
        self.feed(path.read_text())
        self.text = " ".join(self._text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self._open = (tag, attributes)
        self.tags.append(self._open)
        if tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(attributes["src"].partition(",")[2]))
            self.figures[attributes["alt"]] = [text.text for text in svg.findall(".//{*}text")]
        elif tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        self._open = (None, {})

    def handle_data(self, data):
        tag, attributes = self._open
        if attributes.get("type") == "application/json":
            self.data = json.loads(data)
        elif tag not in ("script", "style"):
            self._text.append(data)
        if tag in ("td", "th"):
            self.rows[-1].append(data)
        elif tag == "li":
            self.warnings.append(data)

    def row(self, name):
        return next(row for row in self.rows if row[0] == name)
