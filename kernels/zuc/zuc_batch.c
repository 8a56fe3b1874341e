/*
 * The lane scheduler. Lanes run together until the first of them ends its initialisation or its job, and a lane that
 * falls free takes the next job at once. Long jobs go first, so that short ones fill the gaps at the end. When too few
 * are left to pay for a step of the whole vector, they finish on the single-stream kernel.
 */
#include "zuc/zuc_batch.h"

#include "modes/modes.h"

enum {
    MIN_BUSY_LANES = 3, /* a step of all the lanes costs about as much as two steps of one stream */
    GRAIN_LEN = 4 * GM_ZUC_LANE_STEPS,
    LANE_PIECE_LEN = GM_ZUC_LANE_STRIDE - GM_ZUC_HISTORY_LEN - GM_ZUC_SLACK_LEN,
    LONE_PIECE_LEN = 2048,
};

/* Jobs are taken in passes: those of at least the first length, then the second, and so on. */
static const uint64_t PASS_MIN_LEN[] = {1024, 256, 1};

typedef struct {
    gm_zuc_piece piece;
    uint64_t left; /* bytes of keystream; 0 in a free lane */
    size_t nmix;
} task;

typedef struct {
    gm_zuc_lanes lanes;
    uint8_t buffer[GM_ZUC_MAX_LANES * GM_ZUC_LANE_STRIDE];
    gm_zuc zuc; /* on its way into a lane or out of one */
    task tasks[GM_ZUC_MAX_LANES];
    gm_zuc_batch *batch;
    const gm_zuc_kernel *kernel;
    size_t pass, next_job;
    size_t dirty_len; /* of the buffer */
} scheduler;

/* Loads the next job into s->zuc and t, or returns false. */
static bool next_task(scheduler *s, task *t)
{
    for (; s->pass < GM_COUNT(PASS_MIN_LEN); s->pass++, s->next_job = 0)
        while (s->next_job < s->batch->njobs) {
            size_t job = s->next_job++;
            uint64_t len = s->batch->length(s->batch, job);

            if (len >= PASS_MIN_LEN[s->pass] && (s->pass == 0 || len < PASS_MIN_LEN[s->pass - 1])) {
                s->batch->load(s->batch, job, &s->zuc);
                t->piece.job = job;
                t->piece.offset = 0;
                t->left = len;
                t->nmix = s->zuc.nmix;
                return true;
            }
        }
    return false;
}

/* Hands over up to `made` new bytes. If they end the job, returns where its generator must go, if anywhere. */
GM_INLINE gm_zuc *deliver(gm_zuc_batch *batch, task *t, size_t made)
{
    gm_zuc_piece *piece = &t->piece;
    gm_zuc *kept = NULL;

    piece->last = t->left <= made;
    piece->len = piece->last ? (size_t)t->left : made;
    if (piece->last && batch->keep) {
        kept = batch->keep(batch, piece->job);
        kept->nmix = 0;
        kept->nspare = made - piece->len;
        memcpy(kept->spare, piece->keystream + made - sizeof kept->spare, sizeof kept->spare);
    }
    batch->take(batch, piece);
    piece->offset += made;
    t->left -= piece->len;
    if (!piece->last) {
        uint8_t history[GM_ZUC_HISTORY_LEN];

        memcpy(history, piece->keystream + made - sizeof history, sizeof history);
        memcpy(piece->keystream - sizeof history, history, sizeof history);
    }
    return kept;
}

/* Finishes the task whose generator is in s->zuc. Its history is at the start of the buffer. */
static void run_alone(scheduler *s, task *t)
{
    t->piece.keystream = s->buffer + GM_ZUC_HISTORY_LEN;
    while (t->left) {
        size_t nwords = t->left < LONE_PIECE_LEN ? ((size_t)t->left + 3) / 4 : LONE_PIECE_LEN / 4;
        size_t reach = GM_ZUC_HISTORY_LEN + 4 * nwords + GM_ZUC_SLACK_LEN;

        s->kernel->run(&s->zuc.state, t->nmix, t->piece.keystream, NULL, nwords);
        s->dirty_len = reach > s->dirty_len ? reach : s->dirty_len;
        t->nmix = 0;

        gm_zuc *kept = deliver(s->batch, t, 4 * nwords);
        if (kept)
            kept->state = s->zuc.state;
    }
}

/* Refills the lanes and runs them to the next event. Returns false, without running, if too few are busy. */
static bool run_lanes(scheduler *s)
{
    size_t nsteps = LANE_PIECE_LEN / 4, nbusy = 0, last_busy = 0, nlanes = s->kernel->nlanes;
    bool any_output = false;

    for (size_t lane = 0; lane < nlanes; lane++) {
        task *t = &s->tasks[lane];

        if (!t->left && next_task(s, t))
            gm_zuc_lane_write(&s->lanes, lane, &s->zuc.state);
        s->lanes.mixing[lane] = t->nmix ? UINT32_MAX : 0;
        if (t->nmix)
            nsteps = gm_min(nsteps, t->nmix);
        else if (t->left && t->left < 4 * nsteps)
            nsteps = ((size_t)t->left + GRAIN_LEN - 1) / GRAIN_LEN * GM_ZUC_LANE_STEPS;
        nbusy += t->left != 0;
        last_busy = t->left ? lane : last_busy;
        any_output |= t->left && !t->nmix;
    }
    if (nbusy < MIN_BUSY_LANES)
        return false;

    s->kernel->run_lanes(&s->lanes, last_busy + 1, any_output ? s->buffer + GM_ZUC_HISTORY_LEN : NULL, nsteps);
    for (size_t lane = 0; lane < nlanes; lane++) {
        task *t = &s->tasks[lane];
        gm_zuc *kept = t->left && !t->nmix ? deliver(s->batch, t, 4 * nsteps) : NULL;

        if (kept)
            gm_zuc_lane_read(&kept->state, &s->lanes, lane);
        if (t->nmix)
            t->nmix -= nsteps;
    }
    return true;
}

static void run_in_lanes(scheduler *s)
{
    size_t nlanes = s->kernel->nlanes;
    uint8_t histories[MIN_BUSY_LANES - 1][GM_ZUC_HISTORY_LEN];
    task *stragglers[MIN_BUSY_LANES - 1];
    size_t nstragglers = 0;

    s->dirty_len = nlanes * GM_ZUC_LANE_STRIDE;
    for (size_t lane = 0; lane < nlanes; lane++)
        s->tasks[lane] =
            (task){.piece = {.lane = lane, .keystream = s->buffer + lane * GM_ZUC_LANE_STRIDE + GM_ZUC_HISTORY_LEN}};
    while (run_lanes(s))
        continue;

    for (task *t = s->tasks; t < s->tasks + nlanes; t++)
        if (t->left) {
            memcpy(histories[nstragglers], t->piece.keystream - GM_ZUC_HISTORY_LEN, GM_ZUC_HISTORY_LEN);
            stragglers[nstragglers++] = t;
        }
    for (size_t i = 0; i < nstragglers; i++) {
        memcpy(s->buffer, histories[i], GM_ZUC_HISTORY_LEN);
        gm_zuc_lane_read(&s->zuc.state, &s->lanes, stragglers[i]->piece.lane);
        run_alone(s, stragglers[i]);
    }
    gm_wipe(histories, sizeof histories);
    gm_wipe(&s->lanes, sizeof s->lanes);
}

void gm_zuc_run_batch(gm_zuc_batch *batch, const gm_backend *backend)
{
    scheduler s;

    s.batch = batch;
    s.kernel = backend->zuc;
    s.pass = s.next_job = s.dirty_len = 0;
    if (batch->njobs >= MIN_BUSY_LANES && s.kernel->nlanes >= MIN_BUSY_LANES) {
        run_in_lanes(&s);
    } else {
        for (task t = {0}; next_task(&s, &t);)
            run_alone(&s, &t);
    }
    gm_wipe(s.buffer, s.dirty_len);
    gm_wipe(&s.zuc, sizeof s.zuc);
}

void gm_zuc_xor_piece(const gm_backend *backend, uint8_t *out, const uint8_t *in, const uint8_t *keystream, size_t len)
{
    size_t whole = len - len % 16;

    backend->modes->xor_blocks(out, in, keystream, whole);
    gm_xor(out + whole, in + whole, keystream + whole, len - whole);
}
