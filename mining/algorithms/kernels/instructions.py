"""The vector instructions that the kernels' inner loops are made of.

The vectors are LLVM's own, so each processor gets the widest instructions that it has. Nothing here checks
bounds, and an array is always indexed as if it were flat.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from mining.core.compiling import helper
from mining.core.numba_internals import declare_function, instruction, variable

BLOCK = 8  # Words in a vector. A bit set of more than one word is padded to whole blocks.
LANES = 16  # 32-bit numbers in a vector.
CHUNK = 32  # Bytes that `copy_bytes` moves at a time.

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


@helper
def words_for(bits: int) -> int:
    """The length of a bit set."""
    return 1 if bits <= 64 else (bits + 64 * BLOCK - 1) // (64 * BLOCK) * BLOCK


def aligned_words(size: int) -> NDArray[np.int64]:
    """Uninitialised words whose blocks do not straddle cache lines."""
    words = np.empty(size + BLOCK, np.int64)
    skip = -words.ctypes.data // 8 % BLOCK
    return words[skip : skip + size]


def _load(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    address = builder.bitcast(builder.gep(array, [index]), kind.as_pointer())
    return builder.load(address, align=1, typ=kind)


def _store(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(array, [index]), value.type.as_pointer()), align=1)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(declare_function(builder.module, kind, name), args)


def _repeat(builder: Any, size: Any, step: int, body: Callable[[Any], None]) -> None:
    """A loop that runs at least once, so that the usual single round costs one predictable branch."""
    offset = variable(builder, _I64(0))
    loop, done = builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    at = builder.load(offset)
    body(at)
    following = builder.add(at, _I64(step))
    builder.store(following, offset)
    again = builder.cbranch(builder.icmp_signed("<", following, size), loop, done)
    again.set_metadata("llvm.loop", _rolled(builder.module))
    builder.position_at_end(done)


def _copy(builder: Any, vector: Any, target: Any, at: Any, source: Any, start: Any, size: Any) -> None:
    def move(offset: Any) -> None:
        piece = _load(builder, source, builder.add(start, offset), vector)
        _store(builder, target, builder.add(at, offset), piece)

    _repeat(builder, size, vector.count, move)


def _rolled(module: Any) -> Any:
    """Loop metadata against unrolling, which only slows loops as short as these. It must name itself."""
    hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    node = ir.values.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, hint)
    return node


@instruction(numba.int64)
def intersect(builder: Any, target: Any, at: Any, source: Any, first: Any, second: Any, words: Any) -> Any:
    """Write the AND of the bit sets at `first` and `second` in `source` to `target[at:]`, and count it."""
    block = ir.VectorType(_I64, BLOCK)
    count, sums = variable(builder, _I64(0)), variable(builder, block(None))

    def meet(offset: Any, kind: Any, name: str) -> Any:
        sides = [_load(builder, source, builder.add(start, offset), kind) for start in (first, second)]
        both = builder.and_(*sides)
        _store(builder, target, builder.add(at, offset), both)
        return _call(builder, f"llvm.ctpop.{name}", kind, both)

    def add_block(offset: Any) -> None:
        builder.store(builder.add(builder.load(sums), meet(offset, block, f"v{BLOCK}i64")), sums)

    with builder.if_else(builder.icmp_signed("==", words, _I64(1))) as (single, several):
        with single:
            builder.store(meet(_I64(0), _I64, "i64"), count)
        with several:
            _repeat(builder, words, BLOCK, add_block)
            total = _call(builder, f"llvm.vector.reduce.add.v{BLOCK}i64", _I64, builder.load(sums))
            builder.store(total, count)
    return builder.load(count)


@instruction(numba.void)
def copy_lanes(builder: Any, *arguments: Any) -> None:
    """Copy 32-bit numbers: `(target, at, source, start, size)`. Up to `LANES` more are read and written."""
    _copy(builder, ir.VectorType(_I32, LANES), *arguments)


@instruction(numba.void)
def fill_lanes(builder: Any, target: Any, at: Any, value: Any, size: Any) -> None:
    """Write a 32-bit number `size` times, and up to `LANES` times more."""
    kind = ir.VectorType(_I32, LANES)
    first = builder.insert_element(kind(None), builder.trunc(value, _I32), _I32(0))
    lanes = builder.shuffle_vector(first, first, kind(None))
    _repeat(builder, size, LANES, lambda offset: _store(builder, target, builder.add(at, offset), lanes))


@instruction(numba.void)
def copy_bytes(builder: Any, *arguments: Any) -> None:
    """Copy bytes: `(target, at, source, start, size)`. Up to `CHUNK` more are read and written."""
    _copy(builder, ir.VectorType(_I8, CHUNK), *arguments)


@instruction(numba.void)
def put_number(builder: Any, target: Any, at: Any, value: Any) -> None:
    """Write a 32-bit number into bytes, low byte first."""
    _store(builder, target, at, builder.trunc(value, _I32))


@instruction(numba.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """The position of the lowest set bit."""
    return builder.cttz(word, ir.IntType(1)(1))


@instruction(numba.void)
def prefetch(builder: Any, array: Any, index: Any) -> None:
    """Start to load an element that will soon be read."""
    address = builder.bitcast(builder.gep(array, [index]), _I8.as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))
