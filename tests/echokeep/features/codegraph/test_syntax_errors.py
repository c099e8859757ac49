import random
import re

import pytest

from echokeep.features.codegraph.languages import parse
from echokeep.features.codegraph.layout import Layout
from echokeep.features.codegraph.manifests import Manifests

SAMPLES = {
    "a.py": (
        'from ..x import a as b, c\nimport d.e\n@f\nclass A(B[T], m=1):\n "doc"\n def g(self, *h):\n'
        "  super().g([i for i in h], lambda j: j)\n  match h:\n   case [k]: pass\n"
    ),
    "a.tsx": (
        "import d, {a as b} from './x'; import * as n from 'y'; import z = require('./z'); export * as s from './e';"
        " export default class A extends B<T> { h = () => <C.D/>; m({a}) { super.m() } } namespace N { enum E {} }"
        " const {u, v: w} = await import('./r'); module.exports = {a, b: c, m() {}}; exports.f = function () {}"
    ),
    "a.go": (
        'package a\nimport (x "a/b"\n. "d")\n// T is.\ntype T struct{}\nconst A, B = 1, 2\n'
        "func (t *T[K]) M(a int) (r int) { t.N(); y := x.F(T{}); for k := range y { func() {}() } }\n"
    ),
    "src/lib.rs": (
        '#[path = "x.rs"] mod a; use crate::x::{self, y as z, w::*}; mod t { use super::*; /// doc\n fn f(a: i32) {'
        " let S { b } = a::b::<T>(); m!(g(1), self.h(), c::d()); } } impl<T> Tr for &S<T> { fn m(&self) { Self::n() } }"
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_half_written_code_never_fails_the_parser(path, tmp_path):
    choose, tokens = random.Random(1), re.findall(r"\w+|\W", SAMPLES[path])
    layout = Layout(SAMPLES, Manifests(tmp_path))
    for _ in range(400):
        source = "".join(token for token in tokens if choose.random() > 0.06)
        walk = parse(path, source.encode())
        assert walk.without_comments().count("\n") == source.count("\n")
        assert all(0 < symbol.line <= symbol.end_line for symbol in walk.facts.symbols)
        assert all(layout.resolve(path, imported).target in (None, *SAMPLES) for imported in walk.facts.imports)
