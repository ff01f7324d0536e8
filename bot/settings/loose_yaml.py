"""YAML as people type it in the settings file.

Standard YAML reads the id `0123456` as a number, the veto `!1a2b3c4` as a tag and the glob
`**/gen` as an alias. Here all three stay text, and pydantic converts what should be a number.
"""

from collections.abc import Hashable
from typing import Any

import yaml

from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import excerpt


class _TextLoader(yaml.BaseLoader):
    has_anchors = False

    def fetch_tag(self) -> None:
        self.fetch_plain()

    def fetch_anchor(self) -> None:
        self.has_anchors = True
        super().fetch_anchor()

    def fetch_alias(self) -> None:
        is_alias = self.has_anchors and self.peek(1).isalnum()
        (super().fetch_alias if is_alias else self.fetch_plain)()

    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value.lower() in ("null", "~")
        return None if is_null or not node.value.strip() else node.value

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen:
                problem = f"{excerpt(key.value)} is set twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_yaml(content: bytes, name: str) -> object:
    """Maps, lists, text and None: no other object is ever built."""
    try:
        documents = [found for found in yaml.load_all(content, _TextLoader) if found is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise FaultcastError(
            f"{name}, line {line}: {error.problem}. "
            "Correct the YAML there: use plain spaces, not tabs or no-break spaces, and quote text "
            "that holds punctuation."
        ) from None
    except yaml.YAMLError:
        raise FaultcastError(f"{name} is not plain UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise FaultcastError(f"{name} is nested too deeply. Settings have three levels.") from None
    if len(documents) > 1:
        raise FaultcastError(f"{name} holds several documents. Remove the --- between them.")
    return documents[0] if documents else None
