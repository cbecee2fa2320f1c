/* Learns from the launcher's variables which rank this is. Uses libc only. */
#include "helpers/launch/place.h"

#include "base/files.h"
#include "base/text.h"
#include "events/ranks.h"
#include "helpers/launch/mail.h"
#include "toolchain/visible_gpus.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Slurm's come last, because mpirun hands on those of the allocation that it runs in. */
static const struct {
    const char *rank, *count;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"PMI_RANK", "PMI_SIZE"}, {"PALS_RANKID", ""},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},         {"PMIX_RANK", ""},
};

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    long number = text ? strtol(text, NULL, 10) : 0;

    return number < 0 ? 0 : number > MOST_RANKS ? MOST_RANKS + 1 : (int)number;
}

static void read_variables(struct rank_place *place)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        if (getenv(launchers[i].rank)) {
            place->number = number_in(launchers[i].rank);
            place->passes_signals = !getenv("SLURM_STEP_ID");
            place->rank_count = number_in(launchers[i].count);
            return;
        }
    }
}

/* Under a launcher that does not number its processes, each takes the first number that is free. */
static char *claim_folder(struct rank_place *place, const char *stage, struct error *err)
{
    for (; place->number < MOST_RANKS && place->rank_count <= MOST_RANKS; place->number++) {
        char *folder = xasprintf("%s/" MAIL_RANKS "/%d", stage, place->number);

        if (mkdir(folder, 0700) == 0)
            return folder;

        bool is_taken = errno == EEXIST;
        error_set_errno(err, "this node cannot write to the notebook's folder");
        free(folder);
        if (!is_taken)
            return NULL;
    }
    error_set(err, "a cell can have at most %d ranks", MOST_RANKS);
    return NULL;
}

static void read_order(struct rank_place *place, const char *results)
{
    struct record *records = NULL;
    size_t count = 0;

    mail_receive(place->order, &(off_t){0}, &records, &count);
    for (struct record *each = records; each < records + count; each++) {
        if (each->kind == RECORD_ONLY_FIRST && place->number)
            break;
        if (each->kind != RECORD_ARGUMENT)
            buf_replace(&each->bytes, MAIL_RESULTS_MARK, results);

        const char *word = buf_text(&each->bytes),
                   *gpu = text_after(word, VISIBLE_GPUS_LATER_VARIABLE "=");
        if (each->kind == RECORD_VARIABLE && gpu)
            visible_gpus_keep_only((int)strtol(gpu, NULL, 10), &place->env);
        else if (each->kind != RECORD_ONLY_FIRST)
            strv_push(each->kind == RECORD_VARIABLE ? &place->env : &place->argv, word);
    }
    mail_release(records, count);
}

bool place_take(struct rank_place *place, const char *stage, struct error *err)
{
    *place = (struct rank_place){0};
    read_variables(place);

    char *folder = claim_folder(place, stage, err);
    if (!folder)
        return false;

    char *results = path_join(folder, MAIL_RESULTS), *notebook_folder = path_parent(stage);
    place->order = path_join(stage, MAIL_ORDER);
    place->input = path_join(stage, MAIL_INPUT);
    place->log = path_join(folder, MAIL_LOG);
    read_order(place, results);

    bool ok =
        (mkdir(results, 0700) == 0 && mail_create(place->log) && chdir(notebook_folder) == 0) ||
        error_set_errno(err, "this node cannot write to the notebook's folder");
    free(notebook_folder);
    free(results);
    free(folder);
    return ok;
}

void place_release(struct rank_place *place)
{
    free(place->order);
    free(place->input);
    free(place->log);
    strv_release(&place->argv);
    strv_release(&place->env);
}
