"""The paper's pairs of releases with its published F1 (Tables II to IV), and our tuning pairs."""

from msgspec import Struct


class Pair(Struct, frozen=True):
    source: str
    target: str
    published: dict[str, float]

    @property
    def kind(self) -> str:
        same = self.source.partition("-")[0] == self.target.partition("-")[0]
        return "within" if same else "cross"


def _pairs(table: str) -> list[Pair]:
    header, *rows = (line.split() for line in table.strip().splitlines())
    return [
        Pair(source, target, dict(zip(header[2:], map(float, scores), strict=True)))
        for source, target, *scores in rows
    ]


WITHIN = _pairs("""
source      target      DBN  PROMISE-DP DP-LSTM DP-CNN GH-LSTM DTL-DP ada4dp pgd fgsm freelb
camel-1.2   camel-1.4   78.5 37.3 32.3 46.1 41.7 40.6 59.3 64.5 59.0 63.9
camel-1.4   camel-1.6   37.4 39.1 40.0 50.8 45.4 38.5 62.4 59.3 59.3 59.5
jedit-3.2   jedit-4.0   57.4 55.6 47.2 56.4 56.2 49.4 61.4 64.5 63.3 63.6
jedit-4.0   jedit-4.1   61.5 54.6 49.0 58.0 63.5 68.7 64.7 64.6 62.9 63.9
log4j-1.0   log4j-1.1   70.1 58.7 53.9 63.2 74.0 68.8 64.8 65.6 64.6 64.9
lucene-2.0  lucene-2.2  65.1 50.2 75.1 76.1 73.7 78.3 73.6 71.4 71.7 71.7
lucene-2.2  lucene-2.4  77.3 60.5 75.1 72.1 74.6 77.6 78.7 76.7 75.4 75.9
xalan-2.4   xalan-2.5   59.5 51.8 65.7 60.1 66.1 79.4 78.5 76.8 77.0 76.7
xerces-1.2  xerces-1.3  41.1 23.8 26.8 37.4 35.0 82.0 68.7 67.2 68.4 67.5
ivy-1.4     ivy-2.0     35.0 32.9 19.1 34.7 39.6 82.9 49.8 52.0 51.5 51.1
synapse-1.0 synapse-1.1 54.4 47.6 45.4 53.9 48.1 54.7 66.3 67.8 66.6 67.3
synapse-1.1 synapse-1.2 58.3 53.3 53.3 55.6 60.9 65.9 71.1 70.3 70.6 69.8
poi-1.5     poi-2.5     64.0 55.8 80.8 58.9 84.4 68.5 77.5 77.2 76.2 76.7
poi-2.5     poi-3.0     80.3 75.4 77.7 78.4 82.3 42.6 87.2 82.4 83.8 83.3
""")

CROSS = _pairs("""
source      target      no-adversary no-attention no-dual ada4dp
ant-1.6     camel-1.4   36.9 37 36 39.8
jedit-4.1   camel-1.4   55.2 55.6 52.6 57.7
camel-1.4   ant-1.6     62.6 65.7 63.5 68.4
poi-3.0     ant-1.6     57.5 57.6 58.8 60.2
camel-1.4   jedit-4.1   58.9 61.3 59.2 64.8
log4j-1.1   jedit-4.1   60.9 65.5 65.6 68.3
jedit-4.1   log4j-1.1   74.7 72.8 73.7 75.4
lucene-2.2  log4j-1.1   74.5 71.1 71.6 75.6
lucene-2.2  xalan-2.5   65.0 65.4 62.1 64.7
xerces-1.3  xalan-2.5   62.1 63.1 62.6 69.8
xalan-2.5   lucene-2.2  77.2 74.9 75.4 79
log4j-1.1   lucene-2.2  60.1 59.4 60.9 62.1
xalan-2.5   xerces-1.3  39.4 37.4 39.5 40.3
ivy-2.0     xerces-1.3  46.9 46.7 46.8 47.9
xerces-1.3  ivy-2.0     40.8 43.0 44.8 43.9
synapse-1.2 ivy-2.0     41.7 41.3 40.4 42.3
ivy-1.4     synapse-1.1 56.7 53.2 55.1 56.9
poi-2.5     synapse-1.1 60.3 59.5 60.1 62.5
ivy-2.0     synapse-1.2 55.6 55.7 54.4 59.8
poi-3.0     synapse-1.2 64.1 63.7 64.9 68.1
synapse-1.2 poi-3.0     78.9 80.5 76.0 83.9
ant-1.6     poi-3.0     76.2 62.8 75.5 82.9
""")

# Settings are chosen on these. None of their releases is a target above.
DEVELOPMENT = _pairs("""
source       target
ant-1.3      ant-1.4
ant-1.4      ant-1.5
ant-1.5      ant-1.7
camel-1.0    camel-1.2
ivy-1.1      ivy-1.4
jedit-3.2    jedit-4.2
poi-1.5      poi-2.0
velocity-1.5 velocity-1.6
xalan-2.4    xalan-2.6
xerces-init  xerces-1.2
ant-1.5      jedit-3.2
ant-1.3      poi-1.5
camel-1.0    log4j-1.0
ivy-1.1      synapse-1.0
jedit-3.2    lucene-2.0
jedit-3.2    camel-1.2
poi-1.5      ant-1.7
velocity-1.5 xalan-2.4
xalan-2.4    velocity-1.6
xerces-init  ivy-1.1
""")

SUITES = {"paper": WITHIN + CROSS, "development": DEVELOPMENT}
