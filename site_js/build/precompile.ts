/** Adds each module's bytecode to source.zip, where Python looks for it and trusts it unchecked. */
import { loadPyodide } from "pyodide";
import { LIBRARY } from "../python/image";
import { answer, mount } from "./job";

await answer(async ({ folder }: { folder: string }) => {
  const pyodide = await loadPyodide();
  mount(pyodide, folder, "/work");
  pyodide.runPython(`
import py_compile, zipfile
with zipfile.ZipFile("/work/source.zip", "a") as archive:
    archive.extractall("${LIBRARY}")
    for name in [name for name in archive.namelist() if name.endswith(".py")]:
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        if compiled := py_compile.compile(f"${LIBRARY}/{name}", invalidation_mode=mode):
            archive.write(compiled, compiled.removeprefix("${LIBRARY}/"))
`);
});
