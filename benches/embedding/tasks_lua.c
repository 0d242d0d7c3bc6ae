/* The tasks of measure.h, on LuaJIT. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "measure.h"

static void check(lua_State *lua, int status) {
    if (status) {
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
        exit(1);
    }
}

static void *start(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    return lua;
}

static void stop(void *lua) { lua_close(lua); }

static void *start_with_code(void) {
    lua_State *lua = start();
    check(lua, luaL_dofile(lua, "tasks.lua"));
    return lua;
}

static int64_t add(void *lua, int64_t n) {
    int64_t sum = 0;
    lua_getglobal(lua, "add");
    for (int64_t i = 0; i < n; i++) {
        lua_pushvalue(lua, 1);
        lua_pushinteger(lua, sum);
        lua_pushinteger(lua, i & 7);
        check(lua, lua_pcall(lua, 2, 1, 0));
        sum = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    return sum;
}

static int64_t strings(void *lua, int64_t n) {
    int64_t sum = 0;
    lua_getglobal(lua, "join");
    for (int64_t i = 0; i < n; i++) {
        size_t length;
        lua_pushvalue(lua, 1);
        lua_pushstring(lua, WORDS[i & 3]);
        lua_pushstring(lua, WORDS[i >> 2 & 3]);
        check(lua, lua_pcall(lua, 2, 1, 0));
        const char *joined = lua_tolstring(lua, -1, &length);
        sum += joined[length - 1];
        lua_pop(lua, 1);
    }
    return sum;
}

static int64_t method(void *lua, int64_t n) {
    int64_t position = 0;
    lua_getglobal(lua, "new_adder");
    check(lua, lua_pcall(lua, 0, 1, 0));
    for (int64_t i = 0; i < n; i++) {
        lua_getfield(lua, 1, "advance");
        lua_pushvalue(lua, 1);
        lua_pushinteger(lua, position);
        check(lua, lua_pcall(lua, 2, 1, 0));
        position = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
    }
    return position;
}

static int host_add(lua_State *lua) {
    lua_pushinteger(lua, luaL_checkinteger(lua, 1) + luaL_checkinteger(lua, 2));
    return 1;
}

static int64_t callback(void *lua, int64_t n) {
    lua_register(lua, "host_add", host_add);
    lua_getglobal(lua, "call_host");
    lua_pushinteger(lua, n);
    check(lua, lua_pcall(lua, 1, 1, 0));
    return lua_tointeger(lua, -1);
}
