/* Finds a blocked read, and passes the answer on. */
#include "run/prompts.h"

#include "process/stdin_probe.h"

/* Looking for a blocked read starts eagerly, and slows down while none is found. */
static const double FIRST_LOOK = 0.005, SLOWEST_LOOK = 0.1;

static void look_again_soon(struct prompts *prompts)
{
    prompts->look_interval = FIRST_LOOK;
    prompts->next_look = loop_now() + FIRST_LOOK;
}

void prompts_begin(struct prompts *prompts)
{
    *prompts = (struct prompts){0};
    look_again_soon(prompts);
}

static bool wants_input(struct prompts *prompts, const struct job *job)
{
    bool announced = prompts->announced;

    if (!announced && loop_now() < prompts->next_look)
        return false;
    prompts->announced = false;
    if (prompts->look_interval < SLOWEST_LOOK)
        prompts->look_interval *= 1.5;
    prompts->next_look = loop_now() + prompts->look_interval;

    /* Asked in this order, an empty pipe proves that the read cannot return by itself. */
    ino_t pipe = job_starved_input(job);
    return pipe && (announced || stdin_probe_finds_reader(job_root(job), pipe));
}

void prompts_serve(struct prompts *prompts, struct job *job, struct output *output)
{
    struct buf line = BUF_INIT;

    if (!prompts->is_asking) {
        prompts->is_asking = wants_input(prompts, job);
        if (prompts->is_asking) {
            job_drain(job);
            output->ask(output);
        }
        return;
    }

    enum answer answer = output->answer(output, &line);
    if (answer == ANSWER_LINE) {
        buf_addc(&line, '\n');
        job_send_input(job, line.data, line.length);
    } else if (answer == ANSWER_END_OF_FILE) {
        job_close_input(job);
    }
    prompts->is_asking = answer == ANSWER_PENDING;
    look_again_soon(prompts);
    buf_release(&line);
}
