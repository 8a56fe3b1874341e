#include "message.h"

#include <stdlib.h>

#include "check.h"
#include "data.h"

/* Of the exact length, so that a sanitizer sees an overrun. */
static uint8_t *new_buffer(size_t len)
{
    uint8_t *buffer = calloc(len ? len : 1, 1);

    check(buffer);
    return buffer;
}

static uint8_t *new_random(size_t len)
{
    uint8_t *buffer = new_buffer(len);

    random_bytes(buffer, len);
    return buffer;
}

message message_new(const algorithm *a, size_t len, size_t aad_len)
{
    message m = {.algorithm = a, .len = len, .aad_len = a->aead ? aad_len : 0};

    m.key = new_random(MESSAGE_MAX_KEY_LEN);
    m.iv = new_buffer(MESSAGE_MAX_IV_LEN);
    m.aad = new_random(m.aad_len);
    m.plaintext = new_random(len);
    m.ciphertext = new_buffer(len);
    m.tag = new_buffer(MESSAGE_MAX_TAG_LEN);
    m.in = new_buffer(len);
    m.out = new_buffer(len);
    m.tag_out = new_buffer(MESSAGE_MAX_TAG_LEN);
    m.tag_len = random_len_in(a->tag_lens);
    m.ieee = a->mode == EVP_CIPH_XTS_MODE && random_below(2);
    message_new_iv(&m, random_len_in(a->iv_lens));
    return m;
}

message message_new_bits(const algorithm *a, uint64_t nbits, uint64_t aad_nbits)
{
    message m = message_new(a, (size_t)(nbits + 7) / 8, (size_t)(aad_nbits + 7) / 8);

    m.in_bits = true;
    m.spare_bits = -nbits % 8;
    m.aad_spare_bits = a->aead ? -aad_nbits % 8 : 0;
    return m;
}

void message_free(const message *m)
{
    uint8_t *buffers[] = {m->key, m->iv, m->aad, m->plaintext, m->ciphertext, m->tag, m->in, m->out, m->tag_out};

    for (size_t i = 0; i < GM_COUNT(buffers); i++)
        free(buffers[i]);
}

void message_new_iv(message *m, size_t iv_len)
{
    const algorithm *a = m->algorithm;

    m->iv_len = iv_len;
    random_bytes(m->iv, iv_len);
    if (a->zuc && iv_len == 25)
        for (size_t i = 17; i < 25; i++)
            m->iv[i] &= 63;
    if (algorithm_is(a, "256-NIA6") || algorithm_is(a, "256-NCA6"))
        m->iv[0] = 0;
}

uint64_t message_nbits(const message *m)
{
    return 8 * (uint64_t)m->len - m->spare_bits;
}

uint64_t message_aad_nbits(const message *m)
{
    return 8 * (uint64_t)m->aad_len - m->aad_spare_bits;
}

void message_prepare(const message *m)
{
    memset(m->out, UNWRITTEN, m->len);
    memcpy(m->in, m->decrypt ? m->ciphertext : m->plaintext, m->len);
    if (m->spare_bits)
        m->in[m->len - 1] |= (uint8_t)((1U << m->spare_bits) - 1);
    if (m->decrypt)
        memcpy(m->tag_out, m->tag, m->tag_len);
    else
        memset(m->tag_out, UNWRITTEN, m->tag_len);
}

void message_check(const message *m)
{
    const uint8_t *expected = m->decrypt ? m->plaintext : m->ciphertext;

    if (m->algorithm->cipher && m->len > 0) {
        check_bytes(m->out, expected, m->len - 1);
        check(m->out[m->len - 1] == (expected[m->len - 1] & 0xff << m->spare_bits));
    }
    check_bytes(m->tag_out, m->tag, m->tag_len);
}

void message_describe(const message *m, const char *how, size_t number)
{
    describe_case("%s, %zu bytes less %u bits, AAD of %zu, IV of %zu, tag of %zu%s: %s %zu", m->algorithm->name, m->len,
                  m->spare_bits, m->aad_len, m->iv_len, m->tag_len, m->ieee ? ", IEEE" : "", how, number);
}
