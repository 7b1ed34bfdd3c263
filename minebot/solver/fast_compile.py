"""The one use of numba's internals. `jit` takes it only on the version that it was tested with.

Numba optimises and makes machine code at every level of a call tree, each time for all the code
below. This leaves both to the outer kernel, which shortens the first compile and changes no result.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, registry, types


class InnerDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        lean = {"nopython": True, "no_cpython_wrapper": True, "_nrt": False}
        super().__init__(function, targetoptions=options | lean, pipeline_class=_DeferringCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise every literal and every width of integer compiles the callee once more.
        kinds = map(types.unliteral, args)
        widened = (types.int64 if kind in types.signed_domain else kind for kind in kinds)
        return super().get_call_template(tuple(widened), kws)

    def _compile_for_args(self, *args: Any, **kws: Any) -> Any:
        raise TypeError(f"{self.__name__} is an inner kernel: call it from another kernel")


class _DeferredLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    _final_module: Any

    def _optimize_final_module(self) -> None:
        self._shared_module = module = self._final_module
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        names = [each.name for each in module.global_variables if "NumbaEnv" in each.name]
        stubs = "\n".join(f'@"{name}" = common global i64 0' for name in names)
        self._final_module = llvm.parse_assembly(
            f"{self._codegen._create_empty_module(self.name)}\n{stubs}"
        )


class _DeferringCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.state.library = _DeferredLibrary(self.state.targetctx.codegen(), "inner")
