/*
 * Packs the arguments of a call that is like an earlier one, and launches a kernel with them. In
 * Python that would take as long as the launch. python/jupyter_cuda/shortcuts.py makes the recipes.
 */
#include "python/launcher.h"

#include <math.h>
#include <string.h>
#include <sys/types.h>

/* A part of CPython's stable ABI, so that one build serves any Python, with or without headers. */
typedef struct object object;
struct method {
    const char *name;
    object *(*function)(object *self, object *arguments);
    int flags;
    const char *help;
};
extern object *PyExc_Exception;
object *PyCFunction_NewEx(struct method *method, object *self, object *module);
object *PyObject_CallFunctionObjArgs(object *callable, ...);
object *PyObject_Type(object *value);
int PyObject_RichCompareBool(object *left, object *right, int operation);
object *PyTuple_GetItem(object *tuple, ssize_t index);
ssize_t PyTuple_Size(object *tuple);
long long PyLong_AsLongLong(object *number);
double PyFloat_AsDouble(object *number);
object *PyBool_FromLong(long value);
char *PyBytes_AsString(object *bytes);
ssize_t PyBytes_Size(object *bytes);
object *PyBytes_FromStringAndSize(const char *bytes, ssize_t size);
int PyDict_SetItem(object *dictionary, object *key, object *value);
object *PyErr_Occurred(void);
int PyErr_ExceptionMatches(object *kind);
void PyErr_Clear(void);
void Py_DecRef(object *value);
void *PyEval_SaveThread(void);
void PyEval_RestoreThread(void *thread);

enum { TAKES_TUPLE = 1, EQUAL = 2 };

/* The members of a recipe, of the step for each argument, and of a launch. */
enum { TEMPLATE, STEPS, STREAM_GETTER, DEVICE, SUSPECTS, SUSPECT };
enum { SLOT, TYPE, PROBES, GETTER };
enum { SHAPE, STREAM };

struct slot {
    int32_t kind; /* 'i' for an integer or an address, 'f' for a real, 's' for bytes */
    uint32_t offset;
    uint64_t size;
    int64_t least, most, low_bits; /* those must be zero */
};

static bool is_of_type(object *value, object *wanted)
{
    object *type = PyObject_Type(value);

    Py_DecRef(type);
    return type == wanted;
}

/* The probes are functions, each followed by what it has to return. */
static bool passes(object *value, object *probes)
{
    bool ok = true;

    for (ssize_t i = 0, count = PyTuple_Size(probes); ok && i < count; i += 2) {
        object *found = PyObject_CallFunctionObjArgs(PyTuple_GetItem(probes, i), value, NULL);

        ok = found && PyObject_RichCompareBool(found, PyTuple_GetItem(probes, i + 1), EQUAL) == 1;
        Py_DecRef(found);
    }
    return ok;
}

static bool store_real(const struct slot *slot, double wide, char *to)
{
    float narrow = (float)wide;

    memcpy(to, slot->size == sizeof wide ? (void *)&wide : &narrow, slot->size);
    return slot->size == sizeof wide || !isinf(narrow) || isinf(wide);
}

static bool store(const struct slot *slot, object *value, char *to)
{
    if (slot->kind == 'f')
        return store_real(slot, PyFloat_AsDouble(value), to);
    if (slot->kind == 's')
        return memcpy(to, PyBytes_AsString(value), slot->size);

    /* Both processors put the low bytes first. */
    long long number = PyLong_AsLongLong(value);
    memcpy(to, &number, slot->size);
    return number >= slot->least && number <= slot->most && !(number & slot->low_bits);
}

static bool take(object *step, object *given, char *packed)
{
    const struct slot *slot = (const struct slot *)PyBytes_AsString(PyTuple_GetItem(step, SLOT));

    if (!is_of_type(given, PyTuple_GetItem(step, TYPE)) ||
        !passes(given, PyTuple_GetItem(step, PROBES)))
        return false;

    object *got = PyTuple_Size(step) > GETTER
                      ? PyObject_CallFunctionObjArgs(PyTuple_GetItem(step, GETTER), given, NULL)
                      : NULL;
    bool ok = !PyErr_Occurred() && store(slot, got ? got : given, packed + slot->offset);

    Py_DecRef(got);
    return ok && !PyErr_Occurred();
}

/* `arguments` are a launch and the call's own. */
static bool fill(object *recipe, object *arguments, char *packed, size_t size)
{
    object *launch = PyTuple_GetItem(arguments, 0), *given = PyTuple_GetItem(arguments, 1);
    object *steps = PyTuple_GetItem(recipe, STEPS), *device = PyTuple_GetItem(recipe, DEVICE);
    object *stream = PyTuple_GetItem(launch, STREAM), *current = NULL;
    struct jc_python_target *target = (struct jc_python_target *)packed;
    ssize_t count = PyTuple_Size(steps);

    if (PyTuple_Size(given) != count)
        return false;
    memcpy(packed, PyBytes_AsString(PyTuple_GetItem(recipe, TEMPLATE)), size);
    memcpy(&target->shape, PyBytes_AsString(PyTuple_GetItem(launch, SHAPE)), sizeof target->shape);
    for (ssize_t i = 0; i < count; i++)
        if (!take(PyTuple_GetItem(steps, i), PyTuple_GetItem(given, i), packed))
            return false;

    object *integer = PyObject_Type(device);
    if (!is_of_type(stream, integer))
        stream = current =
            PyObject_CallFunctionObjArgs(PyTuple_GetItem(recipe, STREAM_GETTER), device, NULL);
    target->stream = stream ? (void *)(uintptr_t)PyLong_AsLongLong(stream) : NULL;
    Py_DecRef(current);
    Py_DecRef(integer);
    return !PyErr_Occurred();
}

/* The full check then finds the cause again, and words it. An interrupt goes on. */
static object *decline(void)
{
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))
        return NULL;
    PyErr_Clear();
    return PyBool_FromLong(false);
}

/* Returns the bytes, or False. */
static object *pack(object *recipe, object *arguments)
{
    ssize_t size = PyBytes_Size(PyTuple_GetItem(recipe, TEMPLATE));
    uint64_t packed[size / 8 + 1];

    return fill(recipe, arguments, (char *)packed, (size_t)size)
               ? PyBytes_FromStringAndSize((char *)packed, size)
               : decline();
}

/* Returns whether it has launched. */
static object *launch(object *recipe, object *arguments)
{
    ssize_t size = PyBytes_Size(PyTuple_GetItem(recipe, TEMPLATE));
    uint64_t packed[size / 8 + 1];

    if (!fill(recipe, arguments, (char *)packed, (size_t)size))
        return decline();

    /* A launch waits once the stream's queue is full. */
    void *thread = PyEval_SaveThread();
    int status = jc_python_launch((const struct jc_python_launch *)packed);

    PyEval_RestoreThread(thread);
    if (status || PyDict_SetItem(PyTuple_GetItem(recipe, SUSPECTS),
                                 PyTuple_GetItem(recipe, SUSPECT), PyTuple_GetItem(recipe, DEVICE)))
        return decline();
    return PyBool_FromLong(true);
}

/* One of those two as a function of Python's, which keeps the recipe. */
object *jc_python_shortcut(object *recipe, int launches)
{
    static struct method methods[] = {{"pack", pack, TAKES_TUPLE, NULL},
                                      {"launch", launch, TAKES_TUPLE, NULL}};

    return PyCFunction_NewEx(&methods[launches], recipe, NULL);
}
