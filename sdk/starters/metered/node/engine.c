// Runs the JavaScript module that its first argument names, on QuickJS-NG.
#include <string.h>

#include "quickjs-libc.h"

// QuickJS knows nothing of packages, so the SDK's name is resolved here.
static uint8_t *load_file(JSContext *context, size_t *size, const char *name) {
  return js_load_file(context, size, strcmp(name, "leitai") == 0 ? "leitai/quickjs.js" : name);
}

static JSModuleDef *load_module(JSContext *context, const char *name, void *opaque,
                                JSValueConst attributes) {
  return js_module_load(context, name, opaque, attributes, load_file);
}

int main(int count, char **arguments) {
  if (count < 2) {
    fputs("Name the bot's file, as in: engine.wasm bot.js\n", stderr);
    return 2;
  }
  JSRuntime *runtime = JS_NewRuntime();
  js_std_init_handlers(runtime);
  JS_SetModuleLoaderFunc2(runtime, NULL, load_module, js_module_check_attributes, NULL);
  JSContext *context = JS_NewContext(runtime);
  js_init_module_std(context, "qjs:std");
  js_std_add_helpers(context, count - 1, arguments + 1);

  JSValue running = JS_LoadModule(context, "", arguments[1], JS_UNDEFINED);
  if (JS_IsException(js_std_await(context, running)) || js_std_loop(context)) {
    js_std_dump_error(context);
    return 1;
  }
  return 0;
}
