/* The attempts-by-rules grid of an audit's page. Attempts that came out alike share a row. */
#ifndef WC_VERIFIER_AUDIT_GRID_H
#define WC_VERIFIER_AUDIT_GRID_H

#include "verifier/judge/verdict.h"

#include <jansson.h>
#include <stdbool.h>

/* What an attempt can come to, the gravest first. */
enum wc_attempt_outcome {
    WC_ATTEMPT_UNTRUSTED,
    WC_ATTEMPT_FAILED,
    WC_ATTEMPT_MISSING,
    WC_ATTEMPT_INCONCLUSIVE,
    WC_ATTEMPT_VERIFIED,
    WC_ATTEMPT_OUTCOMES,
};

/* Their names, ending in NULL. */
extern const char *const wc_attempt_outcomes[];

/* Start one with `complete` alone, which lifts the limits on rows and names. */
struct wc_grid {
    bool complete;
    json_t *rows;
    size_t names[WC_ATTEMPT_OUTCOMES];
};

#define WC_AUTO_GRID WC_CLEANUP(wc_grid_free) struct wc_grid
void wc_grid_free(struct wc_grid *grid);

/* `results` has an index of wc_rule_results for each rule, or WC_RULE_RESULTS if it was not judged.
 * `problems` has the ids of the findings that are no rule. */
void wc_grid_add(struct wc_grid *grid, const char *name, enum wc_attempt_outcome outcome,
                 const unsigned char *results, size_t rule_count, json_t *problems);

/* A new array, the gravest first, of {"outcome", "count", "where", "problems", "results"}. Attempts
 * past the limit on rows are in none. */
json_t *wc_grid_rows(const struct wc_grid *grid);

#endif
