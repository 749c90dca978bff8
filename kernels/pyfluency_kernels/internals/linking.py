"""Compiling a tree of kernels as one unit.

Numba optimises every function and makes machine code of it, together with all that it calls, so a
kernel five calls deep is compiled five times. Here inner kernels stop at LLVM IR, and only an entry
gathers and compiles them. That halves the first run.
"""

import gc
from graphlib import TopologicalSorter
from typing import Any

import llvmlite
from llvmlite.binding import Linkage, create_new_function_pass_manager, parse_assembly
from numba import config
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# Merging larger kernels into their one caller doubles LLVM's time and gains no speed.
LARGE_BLOCKS = 35
NEEDLESS = ("with_lifting", "inline_closure_likes", "nopython_rewrites", "annotate_types")


def hint(function: Any, attribute: str) -> None:
    """Give an LLVM function an attribute that only saves time or size."""
    # This version would put it on the return value, and LLVM would abort.
    if not llvmlite.__version__.startswith("0.47."):
        function.add_function_attribute(attribute)


class _NoEngine:
    """Stands in for the execution engine, which never sees an inner kernel."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _InnerLibrary(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return _NoEngine(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        """Only tidy up: the entry optimises all its kernels together."""
        module.data_layout = self._codegen._data_layout
        if config.OPT == 0:  # These passes would tie the code to this machine's size of pointer.
            return
        passes, builder = create_new_function_pass_manager(), self._codegen._pass_builder()
        passes.add_simplify_cfg_pass()
        passes.add_sroa_pass()
        passes.add_sccp_pass()
        passes.add_aggressive_dce_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        for function in module.functions:
            if not function.is_declaration:
                passes.run(function, builder)

    def add_ir_module(self, ir_module: Any) -> None:
        """The entry verifies it."""
        self.add_llvm_module(parse_assembly(str(ir_module)))

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


def _link_callees(library: JITCodeLibrary) -> None:
    """Name all that `library` needs, callers first: LLVM links in only what is called so far."""
    callees: dict[Any, list[Any]] = {}
    waiting = [library]
    while waiting:
        if (caller := waiting.pop()) not in callees:
            unlinked = caller is library or isinstance(caller, _InnerLibrary)
            callees[caller] = list(caller._linking_libraries) if unlinked else []
            waiting += callees[caller]
    library._linking_libraries = list(TopologicalSorter(callees).static_order())[-2::-1]


def _optimize(library: JITCodeLibrary) -> None:
    """Numba's passes, less those for reference counts, on a module whose callees are private.

    An array is seven arguments, of which a kernel reads two. LLVM drops the rest only if it sees
    every caller.
    """
    for function in library._final_module.functions:
        if function.linkage == Linkage.linkonce_odr:
            function.linkage = Linkage.internal
            merged = b"alwaysinline" in b"".join(function.attributes)
            if not merged and len(list(function.blocks)) > LARGE_BLOCKS:
                hint(function, "noinline")
    passes, builder = library._codegen._module_pass_manager()
    passes.run(library._final_module, builder)


class InnerCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        """A kernel has no closures, array expressions or `with` blocks to rewrite."""
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class EntryCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        library = self.state.targetctx.codegen().create_library(function.__qualname__)
        library.enable_object_caching()
        finalize = library.finalize

        def link_and_finalize() -> None:
            _link_callees(library)
            finalize()

        library.finalize, self.state.library = link_and_finalize, library
        library._optimize_final_module = lambda: _optimize(library)
        # The compiler makes millions of objects and next to no garbage.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.freeze()  # With the next line, this spares them the young generations' scans.
                gc.unfreeze()
                gc.enable()


# Without Numba's runtime, arrays carry no reference count and an allocation fails to compile.
STEP_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
OPTIONS = STEP_OPTIONS | {"pipeline_class": InnerCompiler}
ENTRY_OPTIONS = STEP_OPTIONS | {"pipeline_class": EntryCompiler}
