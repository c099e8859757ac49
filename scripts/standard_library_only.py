"""An import-linter contract: these packages load nothing from outside Python and this project, even indirectly."""

import sys
from typing import cast

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    modules = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool, **_: object) -> ContractCheck:
        allowed = {*sys.stdlib_module_names, *self.session_options["root_packages"]}
        chains = [
            graph.find_shortest_chain(package, loaded, as_packages=True)
            for package in cast(list[str], self.modules)
            for loaded in graph.find_upstream_modules(package, as_package=True)
            if loaded.partition(".")[0] not in allowed
        ]
        return ContractCheck(kept=not chains, metadata={"chains": chains})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for chain in check.metadata["chains"]:
            output.print_error(" -> ".join(chain))
