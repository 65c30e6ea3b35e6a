"""The referent node with a resolver that has no model, for tests of its calls alone."""

import time

from cape_ros import referent_node
from tests.fakes import LastWordParser, fake_resolver


class Parser(LastWordParser):
    def parse(self, text):
        time.sleep(0.2 * text.startswith("slowly"))
        return super().parse(text)


referent_node.Resolver = lambda *_, **__: fake_resolver(parser=Parser())
referent_node.run(referent_node.ReferentNode)
