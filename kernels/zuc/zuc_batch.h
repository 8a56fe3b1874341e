/* Many keystreams at once. The scheduler makes them, and the batch says what each is for. */
#ifndef GM_ZUC_BATCH_H
#define GM_ZUC_BATCH_H

#include "zuc/zuc.h"

/* Around each piece of keystream: the bytes that came before it in the stream, and room to write after it. */
enum { GM_ZUC_HISTORY_LEN = 64, GM_ZUC_SLACK_LEN = 64 };

typedef struct gm_zuc_piece {
    size_t job;
    size_t lane; /* below GM_ZUC_MAX_LANES, and the job's own from its first piece to its last */
    uint8_t *keystream;
    uint64_t offset; /* of this piece in the job's keystream */
    size_t len;      /* a multiple of 16, unless the piece is the last */
    bool last;
} gm_zuc_piece;

/* The first member of a structure that describes the jobs. They may start and end in any order. */
typedef struct gm_zuc_batch gm_zuc_batch;
struct gm_zuc_batch {
    size_t njobs;
    /* The bytes of keystream that a job needs. One that needs none hears nothing more. */
    uint64_t (*length)(const gm_zuc_batch *batch, size_t job);
    /* Gives the job's generator, with no spare keystream. */
    void (*load)(gm_zuc_batch *batch, size_t job, gm_zuc *zuc);
    void (*take)(gm_zuc_batch *batch, const gm_zuc_piece *piece);
    /* Optional: for each job, a place to leave its generator after the last piece, so that the stream can go on. */
    gm_zuc *kept;
};

void gm_zuc_run_batch(gm_zuc_batch *batch, const gm_backend *backend);

#endif
