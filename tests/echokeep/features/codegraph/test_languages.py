import importlib.util
import shutil

import grimp
import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.codegraph import queries
from echokeep.features.codegraph.sql.graph import Graph
from tests.support.sandbox import commit_all


@pytest.mark.parametrize("package", ["alembic", "rich"])
def test_python_imports_agree_with_grimp(app, call, project, package):
    source = importlib.util.find_spec(package).submodule_search_locations[0]
    shutil.copytree(source, project / package, ignore=shutil.ignore_patterns("__pycache__"))
    commit_all(project)
    call("crawl", project=project)
    reference = grimp.build_graph(package, cache_dir=None)
    theirs = {(a, b) for a in reference.modules for b in reference.find_modules_directly_imported_by(a) if a != b}

    def module(path):
        return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    with app.store.read() as db:
        graph = Graph(db, db.value("SELECT id FROM projects"))
        paths = db.column("SELECT path FROM code_files")
        ours = {(module(path), module(one.path)) for path in paths for one in queries.dependencies(graph, path)[0]}
    # Scripts in folders that are no packages, such as templates, are not modules to grimp.
    ours = {edge for edge in ours if edge[0] in reference.modules}
    precision, recall = len(ours & theirs) / len(ours), len(ours & theirs) / len(theirs)
    print(f"{package}: {len(theirs)} edges, precision {precision:.4f}, recall {recall:.4f}")
    assert len(theirs) > 200
    assert min(precision, recall) >= 0.98, ours ^ theirs


def test_python(crawl, callers, imports, call, project):
    crawl(
        {
            "src/shop/__init__.py": "from .money import add as plus\nfrom .base import *\n",
            "src/shop/json.py": "",
            "src/shop/money.py": "import json\ndef add(a, b):\n    return a + b\n",
            "src/shop/base.py": "class Base:\n    def save(self): ...\n",
            "src/shop/order.py": (
                "import shop.money\nfrom shop import Base, plus\nfrom . import money as m\n"
                "class Order(Base):\n"
                "    def total(self):\n        self.save()\n        return plus(1, 2)\n"
                "class Rush(Order):\n    def save(self):\n        super().save()\n"
                "def dotted(): shop.money.add(1, 2)\n"
                "def aliased(): m.add(1, 2)\n"
                "def shadowed(plus): plus(1, 2)\n"
                "def on_a_value(items): items.add(1)\n"
                "def nested():\n    def add(): ...\n    add()\n"
            ),
            "tests/test_order.py": "def test_total():\n    from shop.order import dotted\n    dotted()\n",
        }
    )
    order = "src/shop/order.py"
    assert imports(order) == ["src/shop/__init__.py", "src/shop/money.py"]
    assert imports("money.py") == []
    assert callers("shop.money.add") == {f"{order}:Order.total", f"{order}:dotted", f"{order}:aliased"}
    assert callers("money.py:add", "unresolved") == {f"{order}:on_a_value"}
    assert callers("Base.save") == {f"{order}:Order.total", f"{order}:Rush.save"}
    with pytest.raises(EchokeepError, match=r"could be .*Base\.save, .*Rush\.save"):
        callers("save")
    assert call("code.impact", project=project, target="money.add")["tests"] == ["tests/test_order.py"]
    assert call("code.impact", project=project, target="money.add", depth=1)["tests"] == []
    reached = call("code.impact", project=project, target="src/shop/base.py")["affected"]
    assert [(one["path"], one["depth"]) for one in reached] == [
        ("src/shop/__init__.py", 1),
        (order, 2),
        ("tests/test_order.py", 3),
    ]


def test_typescript_and_javascript(crawl, callers, imports, call, project):
    crawl(
        {
            "base.json": "{}",
            "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["src/*"],}, /* "x" */}} // end',
            "tsconfig.json": '{"extends": "./tsconfig.base"}',
            "packages/ui/package.json": '{"name": "@acme/ui", "main": "dist/index.js"}',
            "packages/ui/src/index.tsx": "export default function Button() { return <b/> }\n",
            "src/lib/money.ts": "/** Adds cents. */\nexport const add = (a: number, b: number) => a + b\n",
            "src/lib/index.ts": "export { add as plus } from './money.js'\nexport * from './cart'\n",
            "src/lib/cart.ts": "export class Cart { clear() {}\n reset = () => { this.clear() } }\n",
            "src/app.tsx": (
                "import React from 'react'\nimport Knob from '@acme/ui'\nimport { plus, Cart } from '@/lib'\n"
                "import * as money from './lib/money'\n"
                "export function App() { new Cart(); plus(1, 2); return <Knob/> }\n"
                "function viaNamespace() { money.add(1, 2) }\n"
                "function shadowed({ plus }: Props) { plus(1, 2) }\n"
            ),
            "old/log.js": "function write() {}\nmodule.exports = { log: write, flush() {} }\n",
            "old/run.cjs": "const { log } = require('./log')\nconst all = require('./log')\nlog()\nall.flush()\n",
        }
    )
    assert imports("src/app.tsx") == ["packages/ui/src/index.tsx", "src/lib/index.ts", "src/lib/money.ts"]
    assert call("code.deps", project=project, path="src/app.tsx")["external"] == ["react"]
    assert callers("add") == {"src/app.tsx:App", "src/app.tsx:viaNamespace"}
    assert callers("Button") == callers("Cart") == {"src/app.tsx:App"}
    assert callers("Cart.clear") == {"src/lib/cart.ts:Cart.reset"}
    assert callers("write") == callers("flush") == {"old/run.cjs:"}
    assert call("code.find", project=project, name="add")["symbols"][0]["doc"] == "Adds cents."


def test_go(crawl, callers, imports, call, project):
    crawl(
        {
            "go.mod": "module example.invalid/shop\n",
            "store/store.go": "package store\ntype DB struct{}\nfunc Open() *DB { check(); return &DB{} }\n",
            "store/db.go": "package store\nfunc check() {}\nfunc (d *DB) Close() { d.flush() }\nfunc (DB) flush() {}\n",
            "main.go": (
                'package main\nimport (\n"os"\n"example.invalid/shop/store"\n)\n'
                "func main() { db := store.Open(); db.Close() }\n"
                'func outside() { os.Open("x") }\nfunc shadowed(store T) { store.Open() }\n'
            ),
        }
    )
    assert imports("main.go") == ["store/"]
    assert callers("store.Open") == {"main.go:main"}
    assert callers("Open", "unresolved") == {"main.go:shadowed"}
    assert callers("check") == {"store/store.go:Open"}
    assert callers("DB.flush") == {"store/db.go:DB.Close"}
    assert (callers("Close"), callers("Close", "unresolved")) == (set(), {"main.go:main"})
    reached = call("code.impact", project=project, target="store/db.go")["affected"]
    assert {(one["path"], one["via"]) for one in reached} == {("store/store.go", "package"), ("main.go", "import")}


def test_rust(crawl, callers, imports, call, project):
    crawl(
        {
            "Cargo.toml": '[package]\nname = "my-shop"\n',
            "src/lib.rs": "pub mod store;\nmod money;\npub use money::add as plus;\n",
            "src/money.rs": (
                "/// Adds cents.\n#[inline]\npub fn add(a: u32) -> u32 { a }\n"
                "mod tests { use super::*; fn adds() { assert_eq!(add(1), 1); } }\n"
            ),
            "src/store/mod.rs": "pub mod db;\npub fn total() { crate::money::add(1); }\n",
            "src/store/db.rs": (
                "use super::super::{money::{self}};\npub struct Db;\n"
                "impl Db { pub fn open() -> Self { Self::check(); Db }\n fn check() {}\n"
                " fn sum(&self) { let money = 1; money::add(money); self.close() }\n fn close(&self) {} }\n"
                "fn shadowed(add: F, db: Db) { add(1); db.close() }\n"
            ),
            "src/main.rs": "use my_shop::{plus, store::db::Db};\nuse std::fs;\nfn main() { plus(1); Db::open(); }\n",
        }
    )
    assert imports("src/lib.rs") == ["src/money.rs", "src/store/mod.rs"]
    assert imports("src/store/mod.rs") == ["src/money.rs", "src/store/db.rs"]
    assert imports("src/main.rs") == ["src/lib.rs", "src/store/db.rs"]
    assert callers("add") == {
        "src/money.rs:tests.adds",
        "src/store/mod.rs:total",
        "src/store/db.rs:Db.sum",
        "src/main.rs:main",
    }
    assert callers("Db::open") == {"src/main.rs:main"}
    assert callers("check") == {"src/store/db.rs:Db.open"}
    assert (callers("close"), callers("close", "unresolved")) == (
        {"src/store/db.rs:Db.sum"},
        {"src/store/db.rs:shadowed"},
    )
    assert call("code.find", project=project, name="add")["symbols"][0]["doc"] == "Adds cents."


def test_rival_definitions_and_import_cycles_stay_unresolved(crawl, callers):
    crawl(
        {
            "a.py": "from b import *\nfrom b import loop\ndef go(): ...\n",
            "b.py": "from a import *\nfrom a import loop\n",
            "c.py": "try:\n    from fast import go\nexcept ImportError:\n    from a import go\ngo()\n",
            "d.py": "from a import *\nloop()\ndef other():\n    def loop(): ...\n",
        }
    )
    assert (callers("go"), callers("go", "unresolved")) == (set(), {"c.py:"})
    assert callers("loop") == set()
