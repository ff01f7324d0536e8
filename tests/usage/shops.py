"""One small project in each language, so that every rule can be tried in all ten.

`home` declares `price(item)`, a type `Cart` with a method `total(tax)`, and where the language has
them an enum `State`. `user` calls both and handles each state. `stranger` has names of its own that
are spelled the same.
"""

from typing import NamedTuple


class Shop(NamedTuple):
    files: dict[str, str]  # home, user, stranger, and then any others
    more_parameters: tuple[str, str]  # the edit that gives `total` the parameter `fee`
    new_state: tuple[str, str] | None
    gives_nothing: tuple[str, ...]  # the edit by which `price` can return nothing
    becomes_async: tuple[str, ...] | None = None  # likewise of `price`

    @property
    def home(self):
        return next(iter(self.files))

    @property
    def user(self):
        return list(self.files)[1]


_SCRIPT_USER = """import { price, Cart, State } from "@shop/core";
export function pay(item, state) {
  const cart = new Cart();
  const text = price(item).text;
  switch (state) {
    case State.OPEN: return text;
    case State.PAID: return cart.total(1);
  }
}
"""
_SCRIPT_HOME = """export function price(item) {
  return item.cost;
}
export class Cart {
  total(tax) {
    return tax;
  }
}
"""
_SCRIPT_STRANGER = "import { price } from 'other';\nexport const f = (b) => b.total(price(1).x);\n"
_C_USER = """#include "shop/cart.h"
int pay(int item, enum State state) {
  int cents = price(item)->cents;
  switch (state) {
    case OPEN: return cents;
    case PAID: return total(1);
  }
}
"""
_C_HOME = """enum State {
  OPEN,
  PAID,
};
static struct cost *price(int item) {
  return &costs[item];
}
"""

SHOPS = {
    "python": Shop(
        {
            "src/shop/cart.py": """from enum import Enum
class State(Enum):
    OPEN = 1
    PAID = 2
def price(item):
    return item.cost
class Cart:
    def total(self, tax):
        return tax
""",
            "app/pay.py": """import shop
def pay(item, state):
    cart = shop.Cart()
    text = shop.price(item).text
    match state:
        case shop.State.OPEN:
            return text
        case shop.State.PAID:
            return cart.total(1)
""",
            "app/other.py": "from other import price\ndef f(b):\n    return b.total(price(1).x)\n",
            "src/shop/__init__.py": "from .cart import *\n",
        },
        ("self, tax", "self, tax, fee"),
        ("    PAID = 2\n", "    PAID = 2\n    HELD = 3\n"),
        ("    return item.cost", "    if not item:\n        return None\n    return item.cost"),
        ("def price", "async def price"),
    ),
    "javascript": Shop(
        {
            "packages/core/src/cart.js": _SCRIPT_HOME,
            "packages/app/pay.js": _SCRIPT_USER,
            "packages/app/other.js": _SCRIPT_STRANGER,
            "packages/core/src/index.js": 'export * from "./cart.js";\n',
            "packages/core/package.json": '{"name": "@shop/core", "main": "dist/index.js"}',
        },
        ("total(tax)", "total(fee, tax)"),
        None,
        ("  return item.cost", "  if (!item) return;\n  return item.cost"),
        ("function price", "async function price"),
    ),
    "typescript": Shop(
        {
            "core/cart.ts": _SCRIPT_HOME + "export enum State {\n  OPEN,\n  PAID,\n}\n",
            "app/pay.ts": _SCRIPT_USER,
            "app/other.ts": _SCRIPT_STRANGER,
            "tsconfig.json": '{"compilerOptions": {"paths": {"@shop/core": ["core/cart"]}}}',
        },
        ("total(tax)", "total(tax, fee: number)"),
        ("  PAID,\n", "  PAID,\n  HELD,\n"),
        ("return item.cost", "return item ? item.cost : undefined"),
        ("function price", "async function price"),
    ),
    "java": Shop(
        {
            "src/shop/Cart.java": """package shop;
public class Cart implements Comparable<Cart> {
  public enum State {
    OPEN,
    PAID,
  }
  public static Cost price(Item item) {
    return item.cost;
  }
  public int total(int tax) {
    return tax;
  }
}
""",
            "src/app/Pay.java": """package app;
import shop.Cart;
class Pay { int pay(Item item, Cart cart, Cart.State state) {
    int cents = Cart.price(item).cents;
    switch (state) {
      case OPEN: return cents;
      case PAID: return cart.total(1);
    }
} }
""",
            "src/app/Other.java": "package app;\nimport other.Cart;\n"
            "class Other { int f(Cart b) { return b.total(Cart.price(1).x); } }\n",
        },
        ("int tax", "int tax, int fee"),
        ("    PAID,\n", "    PAID,\n    HELD,\n"),
        ("    return item.cost", "    if (item.isFree) return null;\n    return item.cost"),
    ),
    "kotlin": Shop(
        {
            "src/shop/Shop.kt": """package shop
sealed interface State
object Open : State
object Paid : State
fun price(item: Item): Cost {
    return item.cost
}
class Cart {
    fun total(tax: Int): Int {
        return tax
    }
}
""",
            "src/app/Pay.kt": """package app
import shop.*
fun pay(item: Item, cart: Cart, state: State): Int {
    val cents = price(item).cents
    return when (state) {
        is Open -> cents
        is Paid -> cart.total(1)
    }
}
""",
            "src/app/Other.kt": "package app\nimport other.*\n"
            "fun f(b: Cart) = b.total(price(1).x)\n",
        },
        ("tax: Int", "tax: Int, fee: Int"),
        ("object Paid : State\n", "object Paid : State\nobject HELD : State\n"),
        ("): Cost", "): Cost?"),
        ("fun price", "suspend fun price"),
    ),
    "csharp": Shop(
        {
            "Shop/Cart.cs": """namespace Shop;
public enum State {
  OPEN,
  PAID,
}
public class Cart {
  public static Cost price(Item item) {
    return item.Cost;
  }
  public int total(int tax) {
    return tax;
  }
}
""",
            "App/Pay.cs": """using Shop;
namespace App;
class Pay { int Run(Item item, State state) { var cart = new Cart();
    var cents = Cart.price(item).Cents;
    switch (state) {
      case State.OPEN: return cents;
      case State.PAID: return cart.total(1);
    }
} }
""",
            "App/Other.cs": "using Other;\nnamespace App;\n"
            "class Stranger { int F(Cart b) { return b.total(Cart.price(1).X); } }\n",
        },
        ("int tax", "int tax, int fee"),
        ("  PAID,\n", "  PAID,\n  HELD,\n"),
        ("    return item.Cost", "    if (item.IsFree) return null;\n    return item.Cost"),
        ("static Cost price", "static async Task<Cost> price"),
    ),
    "go": Shop(
        {
            "shop/cart.go": """package shop
const (
	OPEN State = iota
	PAID
)
type Cart struct{ size int }
func price(item Item) *Cost {
	return item.cost
}
func (c *Cart) total(tax int) int {
	return tax
}
""",
            "shop/pay.go": """package shop
func pay(item Item, state State) int {
	cart := &Cart{}
	cents := price(item).cents
	switch state {
	case OPEN: return cents
	case PAID: return cart.total(1)
	}
}
""",
            "other/other.go": "package other\nfunc f(b Cart) int { return b.total(price(1).x) }\n",
            "shop/types.go": "package shop\ntype State int\ntype Item struct{ cost *Cost }\n"
            "type Cost struct{ cents int }\n",
        },
        ("tax int", "tax, fee int"),
        ("\tPAID\n", "\tPAID\n\tHELD\n"),
        ("\treturn item.cost", "\tif item.cost == nil {\n\t\treturn nil\n\t}\n\treturn item.cost"),
    ),
    "c": Shop(
        {
            "include/shop/cart.h": _C_HOME + "int total(int tax);\n",
            "src/pay.c": "\n" + _C_USER,
            "src/other.c": "#include <other.h>\nint f(void) { return total(price(1)->x); }\n",
        },
        ("int tax", "int tax, int fee"),
        ("  PAID,\n", "  PAID,\n  HELD,\n"),
        ("  return &costs", "  if (item < 0) return NULL;\n  return &costs"),
    ),
    "cpp": Shop(
        {
            "include/shop/cart.h": _C_HOME + "class Cart {\n public:\n  int total(int tax);\n};\n",
            "src/pay.cpp": "\n"
            + _C_USER.replace("total", "cart.total").replace("int item", "int item, Cart &cart"),
            "src/other.cpp": "#include <other.h>\nint f(Cart b) { return b.total(price(1)->x); }\n",
        },
        ("int tax", "int tax, int fee"),
        ("  PAID,\n", "  PAID,\n  HELD,\n"),
        ("  return &costs", "  if (item < 0) return nullptr;\n  return &costs"),
    ),
    "rust": Shop(
        {
            "core/src/cart.rs": """pub enum State {
    OPEN,
    PAID,
}
pub struct Cart;
pub fn price(item: Item) -> Cost {
    item.cost
}
impl Cart {
    pub fn total(&self, tax: u32) -> u32 {
        tax
    }
}
""",
            "app/src/pay.rs": """use shop_core::{cart::{self, State}, Cart};

fn pay(item: Item, basket: &Cart, state: State) -> u32 {
    let cents = cart::price(item).cents;
    match state {
        State::OPEN => cents,
        State::PAID => basket.total(1),
    }
}
""",
            "app/src/other.rs": "use other::*;\nfn f(b: Cart) -> u32 { b.total(price(1).x) }\n",
            "core/src/lib.rs": "pub mod cart;\npub use cart::Cart;\n",
            "core/Cargo.toml": '[package]\nname = "shop-core"\n',
        },
        ("tax: u32", "tax: u32, fee: u32"),
        ("    PAID,\n", "    PAID,\n    HELD,\n"),
        ("-> Cost", "-> Option<Cost>"),
        ("pub fn price", "pub async fn price"),
    ),
}
