/* Edits the assembly of a .cu file's two passes so that they link into one program. */
#include "device/cpu/assembly/join.h"

#include "base/text.h"
#include "device/cpu/assembly/returns.h"
#include "device/cpu/assembly/windows.h"

#include <stdlib.h>
#include <string.h>

enum {
    VARIABLE_GAP = 1024,
    /* The runtime closes the pages of a __managed__ variable to the host at times. */
    PAGE_BYTES = 4096,
    SHARED_GAP = 4096,
    SHARED_ALIGNMENT = 128,
    /* Two copies of anything larger might not fit within the reach of an instruction. */
    LARGEST_COPIED_VARIABLE = 64 << 20,
};

/* As in runtime/cpu/module.h. */
enum {
    MODULE_IS_CURRENT = 0x100,
    MODULE_MAY_POLL = 0x200,
    MODULE_IS_FOR_DEBUGGER = 0x400,
    VARIABLE_HOST_VTABLE = 4,
    VARIABLE_HOST = 5
};

/* What these mean in device code. */
static const struct {
    const char *library;
    const char *device;
} redirections[] = {
    {"printf", "jc_device_printf"},
    {"__assert_fail", "jc_device_assert"},
    {"malloc", "jc_device_malloc"},
    {"free", "jc_device_free"},
    {"_Znwm", "jc_device_malloc"},
    {"_Znam", "jc_device_malloc"},
    {"_ZdlPv", "jc_device_free"},
    {"_ZdaPv", "jc_device_free"},
    {"_ZdlPvm", "jc_device_free"},
    {"_ZdaPvm", "jc_device_free"},
    {"memcpy", "jc_device_memcpy"},
    {"memmove", "jc_device_memcpy"},
    {"memset", "jc_device_memset"},
    {"clock", "jc_clock"},
    {"__stack_chk_fail", "jc_device_stack_damaged"},
};

static const char *name_of(const struct symbol *symbol)
{
    return symbol->new_name ? symbol->new_name : symbol->name;
}

static bool is_shared(const struct module_variable *variable)
{
    return variable && variable->kind == CPU_SHARED;
}

static bool is_exported(const struct join *join, const struct symbol *symbol)
{
    /* The compiler's own references to exception handling are the same on both sides. */
    if (text_starts(symbol->name, "DW.") || is_shared(module_variable_of(join->module, symbol)))
        return false;
    return symbol->is_defined ? symbol->is_global : symbol->is_protected && symbol->visited;
}

static void rename_device_symbols(const struct join *join)
{
    for (size_t i = 0; i < join->device->symbol_count; i++) {
        struct symbol *symbol = join->device->symbols[i];

        if (is_exported(join, symbol) || (symbol->names_group && !text_starts(symbol->name, "DW.")))
            symbol->new_name = xasprintf("%s" JOIN_DEVICE_SUFFIX, symbol->name);
        /* Only host code, which is dead here, names it; but as if it were in the same object. */
        else if (join->is_alone && !symbol->is_defined && symbol->is_protected)
            symbol->new_name = xstrdup("jc_shared_address");
        else if (text_starts(symbol->name, CPU_REFUSAL_SYMBOL))
            symbol->new_name = xstrdup(CPU_UNTRANSLATED);
    }
    for (size_t i = 0; i < COUNT_OF(redirections); i++) {
        struct symbol *symbol = assembly_find(join->device, redirections[i].library);

        if (symbol && !symbol->is_defined)
            xreplace(&symbol->new_name, redirections[i].device);
    }
}

/* The name by which the host side reaches a symbol of the device side. The caller frees it. */
static char *link_name(const struct join *join, const struct symbol *symbol)
{
    if (symbol->is_global)
        return xstrdup(name_of(symbol));
    return xasprintf("%s" JOIN_DEVICE_SUFFIX ".%s", symbol->name, join->tag);
}

static void write_link_name(const struct join *join, const struct symbol *symbol, struct buf *out)
{
    char *name = link_name(join, symbol);

    if (!symbol->is_global)
        buf_addf(out, "\t.globl %s\n\t.hidden %s\n\t.set %s, %s\n", name, name, name,
                 name_of(symbol));
    free(name);
}

/* The host pass's copy of a variable, if it has one. */
static struct symbol *host_copy(const struct join *join, const struct module_variable *variable)
{
    struct symbol *copy = assembly_find(join->host, variable->symbol->name);

    return copy && copy->is_defined && variable->declared && !is_shared(variable) ? copy : NULL;
}

static bool has_one_copy(const struct join *join, const struct module_variable *variable)
{
    return host_copy(join, variable) && (variable->kind == CPU_MANAGED || join->share_variables ||
                                         variable->symbol->size > LARGEST_COPIED_VARIABLE);
}

static bool is_plain_access_check(const struct assembly_line *line)
{
    return assembly_line_calls(line, "__tsan_read") || assembly_line_calls(line, "__tsan_write");
}

/* Variables get a gap on each side, so that an overrun is noticed and harms nothing. */
static void write_variable_line(const struct join *join, const struct assembly_line *line,
                                struct buf *out)
{
    const struct symbol *symbol = line->subject;
    bool has_own_pages = module_variable_of(join->module, symbol)->kind == CPU_MANAGED;
    int alignment = has_own_pages ? PAGE_BYTES : 256,
        gap = has_own_pages ? PAGE_BYTES : VARIABLE_GAP;

    if (line->kind == LINE_COMMON) {
        buf_addf(out,
                 "\t.pushsection .bss\n\t.balign %d\n\t.zero %d\n%s:\n\t.zero %zu\n\t.popsection\n",
                 alignment, gap, name_of(symbol), symbol->size + (size_t)gap);
        return;
    }
    if (line->kind == LINE_LABEL)
        buf_addf(out, "\t.balign %d\n\t.zero %d\n", alignment, gap);
    assembly_write_line(join->device, line, out);
    if (line->kind == LINE_DATA && (line[1].kind != LINE_DATA || line[1].subject != symbol))
        buf_addf(out, "\t.zero %d\n", gap);
}

/* Accesses to shared memory would only pay for a window that never lets them through. */
static bool uses_shared(const struct join *join, const struct symbol *function)
{
    for (size_t i = 0; i < function->use_count; i++)
        if (is_shared(module_variable_of(join->module, function->uses[i].symbol)) ||
            text_equal(function->uses[i].symbol->name, "jc_dynamic_shared"))
            return true;
    return false;
}

/* gdb would know a built-in variable by its symbol alone. The runtime has both names. */
static bool write_debug_name(const struct assembly_line *line, struct buf *out)
{
    static const struct {
        const char *symbol, *name;
    } built_ins[] = {{"jc_thread_index\"", "threadIdx"},
                     {"jc_block_index\"", "blockIdx"},
                     {"jc_block_size\"", "blockDim"},
                     {"jc_grid_size\"", "gridDim"}};
    const char *string = text_after(line->text, "\t.string\t\"");

    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        if (text_equal(string, built_ins[i].symbol)) {
            buf_addf(out, "\t.string \"%s\"\n", built_ins[i].name);
            return true;
        }
    }
    return false;
}

/* How far the writing of the device's side has come. */
struct progress {
    bool has_windows; /* in this function */
    unsigned window_count;
};

static void write_device_line(const struct join *join, const struct assembly_line *line,
                              struct progress *progress, struct buf *out)
{
    const struct module_variable *variable = module_variable_of(join->module, line->subject);

    /* The host pass alone runs constructors, and __shared__ variables are laid out afresh. */
    if (line->kind == LINE_KERNEL_MARK || is_shared(variable) ||
        (line->kind == LINE_DATA && line->storage == STORAGE_STARTUP) ||
        (line->kind == LINE_DECLARATION && strstr(line->text, ".protected")))
        return;
    /* Unchecked code is instrumented only for the sake of its volatile accesses. */
    if (join->checks == CHECKS_OFF && is_plain_access_check(line))
        return;
    if (returns_write_jump(line, out) || (join->is_for_debugger && write_debug_name(line, out)))
        return;
    /* A debugger could not unwind through a window's call. */
    if (line->kind == LINE_LABEL && line->subject && !join->is_for_debugger)
        progress->has_windows =
            (join->product == BUILD_PROGRAM || join->product == BUILD_LIVE_MODULE) &&
            !uses_shared(join, line->subject);
    if (variable)
        write_variable_line(join, line, out);
    else if (!progress->has_windows ||
             !windows_write_check(line, join->product == BUILD_LIVE_MODULE, &progress->window_count,
                                  out))
        assembly_write_line(join->device, line, out);
}

static bool is_shared_base(const struct module_variable *variable)
{
    return text_equal(variable->symbol->name, "jc_shared_base");
}

/* Where the variable lies from jc_shared_base; for the one past the last, the size of it all. */
static size_t shared_offset(const struct join *join, size_t index)
{
    size_t gap = join->checks == CHECKS_OFF ? SHARED_ALIGNMENT : SHARED_GAP, offset = gap;

    for (size_t i = 0; i < index; i++) {
        const struct module_variable *variable = &join->module->variables[i];

        if (is_shared(variable) && !is_shared_base(variable))
            offset += gap + (variable->symbol->size + SHARED_ALIGNMENT - 1) / SHARED_ALIGNMENT *
                                SHARED_ALIGNMENT;
    }
    return offset;
}

static void write_shared_memory(const struct join *join, struct buf *out)
{
    const struct module *module = join->module;
    size_t written = 0;

    buf_addf(out, "\t.section .tbss,\"awT\",@nobits\n\t.balign %d\njc_shared_base:\n",
             SHARED_ALIGNMENT);
    for (size_t i = 0; i < module->variable_count; i++) {
        if (!is_shared(&module->variables[i]) || is_shared_base(&module->variables[i]))
            continue;
        buf_addf(out, "\t.zero %zu\n%s:\n", shared_offset(join, i) - written,
                 name_of(module->variables[i].symbol));
        written = shared_offset(join, i);
    }
    buf_addf(out, "\t.zero %zu\n", shared_offset(join, module->variable_count) - written);
}

static void write_device(const struct join *join, struct buf *out)
{
    const struct module *module = join->module;
    struct progress progress = {0};

    returns_find_waits(join->device);
    for (size_t i = 0; i < join->device->line_count; i++)
        write_device_line(join, &join->device->lines[i], &progress, out);
    write_shared_memory(join, out);
    for (size_t i = 0; i < join->device->symbol_count; i++)
        if (is_exported(join, join->device->symbols[i]))
            buf_addf(out, "\t.hidden %s\n", name_of(join->device->symbols[i]));

    write_link_name(join, assembly_find(join->device, "jc_shared_address"), out);
    for (size_t i = 0; i < module->kernel_count; i++)
        write_link_name(join, module->kernels[i].symbol, out);
    for (size_t i = 0; i < module->variable_count; i++) {
        const struct module_variable *variable = &module->variables[i];
        const struct symbol *symbol = variable->symbol;

        if (!is_shared(variable))
            write_link_name(join, symbol, out);
        /* Other files' host code knows it by its plain name. */
        if (has_one_copy(join, variable) && symbol->is_global)
            buf_addf(out, "\t.weak %s\n\t.set %s, %s\n", symbol->name, symbol->name,
                     name_of(symbol));
    }
}

/* The host's definitions of these are dropped, and its uses go to the device's. */
static void rename_host_symbols(const struct join *join)
{
    for (size_t i = 0; i < join->module->variable_count; i++) {
        const struct module_variable *variable = &join->module->variables[i];

        if (has_one_copy(join, variable))
            host_copy(join, variable)->new_name = link_name(join, variable->symbol);
    }
}

static void write_host_line(const struct join *join, const struct assembly_line *line,
                            struct buf *out)
{
    if (line->kind == LINE_KERNEL_MARK || (line->subject && line->subject->new_name))
        return;
    /* A group that a dropped definition named must not take the name of the device's group. */
    if (line->kind == LINE_SECTION)
        buf_addf(out, "%s\n", line->text);
    else
        assembly_write_line(join->host, line, out);
    if (line->kind != LINE_LABEL || !line->subject || !line->subject->is_kernel)
        return;

    const struct symbol *kernel = assembly_find(join->device, line->subject->name);
    char *target =
        kernel && kernel->is_kernel ? link_name(join, kernel) : xstrdup("jc_kernel_missing");
    assembly_write_jump(target, out);
    free(target);
}

static void write_address(const struct join *join, const struct symbol *symbol, struct buf *out)
{
    char *name = link_name(join, symbol);

    buf_addf(out, "\t.quad %s\n", name);
    free(name);
}

/* Writes a pointer to the text. */
static void write_string(const char *text, struct buf *out)
{
    buf_adds(out, "\t.quad 1f\n\t.pushsection .rodata\n1:\t.string \"");
    for (; *text; text++)
        buf_addf(out, text_is_name_byte(*text) ? "%c" : "\\%03o", (unsigned char)*text);
    buf_adds(out, "\"\n\t.popsection\n");
}

/* struct jc_kernel_entry */
static void write_kernel_entry(const struct join *join, const struct module_kernel *kernel,
                               struct buf *out)
{
    const struct symbol *stub = assembly_find(join->host, kernel->symbol->name);

    buf_addf(out, "\t.quad %s\n", stub && stub->is_kernel ? stub->name : "0");
    write_address(join, kernel->symbol, out);
    write_string(kernel->symbol->name, out);
    buf_addf(out, "\t.quad %zu, 0, -1\n", kernel->static_shared);
}

/* struct jc_variable */
static void write_variable_entry(const struct join *join, size_t index, struct buf *out)
{
    const struct module_variable *variable = &join->module->variables[index];
    const struct cpu_variable *declared = variable->declared;
    const struct symbol *copy = host_copy(join, variable);

    buf_addf(out, "\t.quad %s\n", copy ? name_of(copy) : "0");
    if (is_shared(variable))
        buf_addf(out, "\t.quad %zu\n", is_shared_base(variable) ? 0 : shared_offset(join, index));
    else
        write_address(join, variable->symbol, out);
    buf_addf(out, "\t.quad %zu, %d\n", is_shared_base(variable) ? 0 : variable->symbol->size,
             variable->kind);
    write_string(declared ? declared->name : "", out);
    write_string(declared ? declared->file : "", out);
    buf_addf(out, "\t.quad %d\n", declared && variable->line_is_certain ? declared->line : 0);
}

/* The runtime's kind for data of the host that it is to know of; or 0. */
static int kind_of_host_data(const struct join *join, const struct symbol *symbol)
{
    enum { SMALLEST_ARRAY = 16 };

    if (!symbol->is_defined || symbol->new_name)
        return 0;
    /* Where host code runs device functions, the objects that those make have its vtables. */
    if (text_starts(symbol->name, "_ZTV"))
        return join->share_variables ? 0 : VARIABLE_HOST_VTABLE;
    /* A name with a dot is the compiler's own, and may go with the function that it belongs to. */
    return (symbol->storage == STORAGE_WRITABLE || symbol->storage == STORAGE_READ_ONLY) &&
                   symbol->size >= SMALLEST_ARRAY && !text_starts(symbol->name, "_ZT") &&
                   !strchr(symbol->name, '.')
               ? VARIABLE_HOST
               : 0;
}

/* As struct jc_variable. Returns how many there are. */
static size_t write_host_data(const struct join *join, struct buf *out)
{
    size_t count = 0;

    for (size_t i = 0; i < join->host->symbol_count; i++) {
        const struct symbol *symbol = join->host->symbols[i];
        int kind = kind_of_host_data(join, symbol);

        if (!kind)
            continue;
        buf_addf(out, "\t.quad 0, %s, %zu, %d\n", symbol->name, symbol->size, kind);
        write_string("", out);
        write_string("", out);
        buf_adds(out, "\t.quad 0\n");
        count++;
    }
    return count;
}

/* struct jc_module */
static void write_table(const struct join *join, struct buf *out)
{
    const struct module *module = join->module;
    int checks = join->checks == CHECKS_OFF ? 0 : join->checks == CHECKS_ALL ? 2 : 1;
    struct buf host_data = BUF_INIT;
    size_t host_data_count = write_host_data(join, &host_data);

    checks |= MODULE_IS_CURRENT | (join->host_may_poll ? MODULE_MAY_POLL : 0) |
              (join->is_for_debugger ? MODULE_IS_FOR_DEBUGGER : 0);
    buf_addf(out, "\t.data\n\t.balign 8\njc_module:\n\t.quad 0, %d, %d, %zu\n", join->arch, checks,
             join->frame_bytes);
    write_address(join, assembly_find(join->device, "jc_shared_address"), out);
    buf_addf(out, "\t.quad %zu, .Ljc_kernels, %zu, .Ljc_variables, %zu\n.Ljc_kernels:\n",
             shared_offset(join, module->variable_count), module->kernel_count,
             module->variable_count + host_data_count);
    for (size_t i = 0; i < module->kernel_count; i++)
        write_kernel_entry(join, &module->kernels[i], out);
    buf_adds(out, ".Ljc_variables:\n");
    for (size_t i = 0; i < module->variable_count; i++)
        write_variable_entry(join, i, out);
    buf_adds(out, buf_text(&host_data));
    buf_release(&host_data);
}

void join_passes(const struct join *join, struct buf *host, struct buf *device)
{
    rename_device_symbols(join);
    rename_host_symbols(join);
    write_device(join, device);
    for (size_t i = 0; i < join->host->line_count; i++)
        write_host_line(join, &join->host->lines[i], host);
    write_table(join, host);
    buf_adds(host, "\t.ident \"jupyter-cuda CPU device object\"\n");
}
