/*
 * The lane scheduler. Lanes run together until the first of them ends its initialisation or its job, and a lane that
 * falls free takes the next job at once. Long jobs go first, so that short ones fill the gaps at the end. When too few
 * are left to pay for a step of the whole vector, they finish on the single-stream kernel.
 */
#include "zuc/zuc_batch.h"

enum {
    MIN_BUSY_LANES = 3, /* a step of all the lanes costs about as much as two steps of one stream */
    GRAIN_LEN = 4 * GM_ZUC_LANE_STEPS,
    LANE_PIECE_LEN = GM_ZUC_LANE_STRIDE - GM_ZUC_HISTORY_LEN - GM_ZUC_SLACK_LEN,
    LONE_PIECE_LEN = 2048,
};

/* Jobs are taken in passes: those of at least the first length, then the second, then the rest. */
enum { LONG_JOB_LEN = 1024, MIDDLE_JOB_LEN = 256 };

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
    uint64_t min_len, max_len; /* of the jobs in this pass */
    size_t next_job;
} scheduler;

/* Loads the next job into s->zuc and t, or returns false. */
GM_INLINE bool next_task(scheduler *s, task *t)
{
    for (;;) {
        while (s->next_job < s->batch->njobs) {
            size_t job = s->next_job++;
            uint64_t len = s->batch->length(s->batch, job);

            if (len >= s->min_len && len <= s->max_len) {
                s->batch->load(s->batch, job, &s->zuc);
                t->piece.job = job;
                t->piece.offset = 0;
                t->left = len;
                t->nmix = s->zuc.nmix;
                return true;
            }
        }
        if (s->min_len == 1)
            return false;
        s->max_len = s->min_len - 1;
        s->min_len = s->min_len == LONG_JOB_LEN ? MIDDLE_JOB_LEN : 1;
        s->next_job = 0;
    }
}

/* Hands over up to `made` new bytes. If they end the job, returns where its generator must go, if anywhere. */
GM_INLINE gm_zuc *deliver(gm_zuc_batch *batch, task *t, size_t made)
{
    gm_zuc_piece *piece = &t->piece;
    gm_zuc *kept = NULL;

    piece->last = t->left <= made;
    piece->len = piece->last ? (size_t)t->left : made;
    if (piece->last && batch->kept) {
        kept = &batch->kept[piece->job];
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

/* Finishes the task whose generator is in s->zuc, wherever its history is. */
static void run_alone(scheduler *s, task *t)
{
    uint8_t buffer[GM_ZUC_HISTORY_LEN + LONE_PIECE_LEN + GM_ZUC_SLACK_LEN];
    size_t longest = 0;

    if (t->piece.offset)
        memcpy(buffer, t->piece.keystream - GM_ZUC_HISTORY_LEN, GM_ZUC_HISTORY_LEN);
    t->piece.keystream = buffer + GM_ZUC_HISTORY_LEN;
    while (t->left) {
        size_t nwords = t->left < LONE_PIECE_LEN ? ((size_t)t->left + 3) / 4 : LONE_PIECE_LEN / 4;

        s->kernel->run(&s->zuc.state, t->nmix, t->piece.keystream, NULL, nwords, NULL);
        longest = longest ? longest : 4 * nwords;
        t->nmix = 0;

        gm_zuc *kept = deliver(s->batch, t, 4 * nwords);
        if (kept)
            kept->state = s->zuc.state;
    }
    t->piece.keystream = NULL;
    gm_wipe(buffer, GM_ZUC_HISTORY_LEN + longest);
}

/* What the lanes can do next, all together. */
typedef struct {
    size_t nbusy, reach; /* how many lanes are busy, and how many from the first to the last of those */
    size_t nmix;         /* the mixing steps that they all still need */
    size_t nsteps;       /* from there to the first event */
} stretch;

static stretch refill(scheduler *s)
{
    stretch next = {0, 0, SIZE_MAX, 0};
    uint64_t least_left = LANE_PIECE_LEN;
    size_t most_mix = 0;
    bool more = true;

    for (size_t lane = 0, nlanes = s->kernel->nlanes; lane < nlanes; lane++) {
        task *t = &s->tasks[lane];

        if (!t->left) {
            if (!more || !(more = next_task(s, t)))
                continue;
            gm_zuc_lane_write(&s->lanes, lane, &s->zuc.state);
        }
        least_left = t->left < least_left ? t->left : least_left;
        most_mix = t->nmix > most_mix ? t->nmix : most_mix;
        next.nmix = gm_min(next.nmix, t->nmix);
        next.nbusy++;
        next.reach = lane + 1;
    }
    memset(s->lanes.mixing, 0, sizeof s->lanes.mixing);
    if (most_mix > next.nmix) { /* out of step: a lane that goes on mixing has its event when that ends */
        least_left = LANE_PIECE_LEN;
        for (size_t lane = 0; lane < next.reach; lane++) {
            const task *t = &s->tasks[lane];
            uint64_t left = t->nmix > next.nmix ? 4 * (t->nmix - next.nmix) : t->left;

            s->lanes.mixing[lane] = t->nmix > next.nmix ? UINT32_MAX : 0;
            least_left = left && left < least_left ? left : least_left;
        }
    }
    next.nsteps = ((size_t)least_left + GRAIN_LEN - 1) / GRAIN_LEN * GM_ZUC_LANE_STEPS;
    return next;
}

/* Returns whether there is any work left. */
static bool advance(scheduler *s, stretch by)
{
    uint64_t any_left = s->min_len > 1 || s->next_job < s->batch->njobs;

    s->kernel->run_lanes(&s->lanes, by.reach, by.nmix, s->buffer + GM_ZUC_HISTORY_LEN, by.nsteps);
    for (size_t lane = 0; lane < by.reach; lane++) {
        task *t = &s->tasks[lane];

        if (t->nmix > by.nmix) {
            t->nmix -= by.nmix + by.nsteps;
        } else if (t->left) {
            gm_zuc *kept = deliver(s->batch, t, 4 * by.nsteps);
            if (kept)
                gm_zuc_lane_read(&kept->state, &s->lanes, lane);
            t->nmix = 0;
        }
        any_left |= t->left;
    }
    return any_left;
}

static void run_in_lanes(scheduler *s)
{
    size_t nlanes = s->kernel->nlanes, dirty_from = GM_ZUC_HISTORY_LEN, longest = 0;
    stretch next;

    for (size_t lane = 0; lane < nlanes; lane++) {
        s->tasks[lane].piece.lane = lane;
        s->tasks[lane].piece.keystream = s->buffer + lane * GM_ZUC_LANE_STRIDE + GM_ZUC_HISTORY_LEN;
        s->tasks[lane].left = s->tasks[lane].nmix = 0;
    }
    while ((next = refill(s)).nbusy >= MIN_BUSY_LANES) {
        longest = 4 * next.nsteps > longest ? 4 * next.nsteps : longest;
        if (!advance(s, next))
            break;
        dirty_from = 0;
    }
    for (size_t lane = 0; lane < next.reach; lane++)
        if (s->tasks[lane].left) {
            gm_zuc_lane_read(&s->zuc.state, &s->lanes, lane);
            run_alone(s, &s->tasks[lane]);
        }
    /* Only what was used, in pieces small enough to be inlined. The wipe that follows keeps these stores alive. */
    for (size_t at = dirty_from; at < GM_ZUC_HISTORY_LEN + longest; at += GM_ZUC_HISTORY_LEN)
        for (size_t lane = 0; lane < nlanes; lane++)
            memset(s->buffer + lane * GM_ZUC_LANE_STRIDE + at, 0, GM_ZUC_HISTORY_LEN);
    gm_wipe(&s->lanes, sizeof s->lanes);
}

void gm_zuc_run_batch(gm_zuc_batch *batch, const gm_backend *backend)
{
    bool in_lanes = batch->njobs >= MIN_BUSY_LANES && backend->zuc->nlanes >= MIN_BUSY_LANES;
    scheduler s;

    s.batch = batch;
    s.kernel = backend->zuc;
    s.min_len = in_lanes && batch->njobs > s.kernel->nlanes ? LONG_JOB_LEN : 1;
    s.max_len = UINT64_MAX;
    s.next_job = 0;
    if (in_lanes) {
        run_in_lanes(&s);
    } else {
        for (task t = {0}; next_task(&s, &t);)
            run_alone(&s, &t);
    }
    gm_wipe(&s.zuc, sizeof s.zuc);
}
