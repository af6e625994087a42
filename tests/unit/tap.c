#include "tests/unit/tap.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    int run;
    int failed;
} tally;

void tap_start(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    wc_memory_init();
    if (sodium_init() < 0)
        tap_bail("libsodium cannot start");
}

int tap_done(void)
{
    printf("1..%d\n", tally.run);
    return tally.failed > 0;
}

WC_PRINTF(2, 0)
static bool report(bool passed, const char *name, va_list arguments)
{
    tally.failed += !passed;
    printf("%sok %d - ", passed ? "" : "not ", ++tally.run);
    vprintf(name, arguments);
    putchar('\n');
    return passed;
}

bool tap_ok(bool passed, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    report(passed, name, arguments);
    va_end(arguments);
    return passed;
}

static bool contrast(bool passed, const char *got, const char *wanted)
{
    if (!passed)
        printf("#    got: %s\n# wanted: %s\n", got ? got : "(null)", wanted ? wanted : "(null)");
    return passed;
}

bool tap_is(const char *got, const char *wanted, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    bool passed = report(got && wanted ? strcmp(got, wanted) == 0 : got == wanted, name, arguments);
    va_end(arguments);
    return contrast(passed, got, wanted);
}

bool tap_has(const char *got, const char *part, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    bool passed = report(got && strstr(got, part), name, arguments);
    va_end(arguments);
    return contrast(passed, got, part);
}

void tap_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    WC_AUTO_FREE char *text = wc_vformat(format, arguments);
    va_end(arguments);
    printf("# %s\n", text);
}

void tap_bail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    WC_AUTO_FREE char *text = wc_vformat(format, arguments);
    va_end(arguments);
    printf("Bail out! %s\n", text);
    exit(1);
}

char *tap_source(const char *relative)
{
    const char *top = getenv("top_srcdir");
    return wc_format("%s/%s", top ? top : ".", relative);
}

json_t *tap_json(const char *text)
{
    WC_AUTO_FREE char *copy = wc_copy(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t cause;
    json_t *value = json_loads(copy, JSON_DECODE_ANY, &cause);
    if (!value)
        tap_bail("%s in %s", cause.text, text);
    return value;
}
