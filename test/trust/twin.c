#include "twin.h"

#include <openssl/err.h>
#include <openssl/proverr.h>
#include <stdio.h>

#include "support/check.h"

enum { OURS, STOCK, MAX_HISTORY = 400 };

/* What one context made of a call. */
typedef struct outcome {
    int result, len;
    unsigned long error;
    uint8_t out[sizeof((twin){0}.out)];
} outcome;

static outcome outcomes[2];
static char history[MAX_HISTORY][80];
static size_t ncalls;

__attribute__((format(printf, 1, 2))) static void begin(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(history[ncalls++ % MAX_HISTORY], sizeof history[0], format, arguments);
    va_end(arguments);
    memset(outcomes, 0, sizeof outcomes);
}

/* Keeps the provider's last error, or else EVP's. Those of libcrypto's parameter helpers are no part of a contract. */
static void end(outcome *o, int result)
{
    o->result = result;
    for (unsigned long error; (error = ERR_get_error()) != 0;)
        if (ERR_GET_LIB(error) == ERR_LIB_PROV || (ERR_GET_LIB(error) == ERR_LIB_EVP && !o->error))
            o->error = error;
}

/* Where the default provider refuses a call and gives no reason, gmaccel may give one. */
static void compare(const char *what, bool ok)
{
    const outcome *ours = &outcomes[OURS], *stock = &outcomes[STOCK];
    bool same_error = ours->error == stock->error || (!ok && ERR_GET_LIB(stock->error) != ERR_LIB_PROV);

    if (ours->result == stock->result && same_error &&
        (!ok || (ours->len == stock->len && memcmp(ours->out, stock->out, (size_t)stock->len) == 0)))
        return;
    for (size_t i = ncalls - gm_min(ncalls, MAX_HISTORY); i < ncalls; i++)
        print_error("  %s\n", history[i % MAX_HISTORY]);
    for (int side = OURS; side <= STOCK; side++)
        print_error("%s: result %d, error %lx, %d bytes from %08x\n", side == OURS ? "gmaccel" : "default",
                    outcomes[side].result, outcomes[side].error, outcomes[side].len, gm_load_be32(outcomes[side].out));
    check_failed(__FILE__, __LINE__, what);
}

/* Asked for an IV that it was never given, OpenSSL 4.0's GCM draws one. gmaccel follows 3.6, which refuses. */
static bool stock_would_draw_iv(const twin *t, const char *name, const outcome *ours)
{
    return OPENSSL_version_major() >= 4 && (strcmp(name, "iv") == 0 || strcmp(name, "updated-iv") == 0) &&
           EVP_CIPHER_CTX_is_encrypting(t->ctx[OURS]) && ERR_GET_REASON(ours->error) == PROV_R_CIPHER_OPERATION_FAILED;
}

static bool compare_param(twin *t, const char *name, unsigned type, size_t len)
{
    for (int side = OURS; side <= STOCK; side++) {
        outcome *o = &outcomes[side];
        void *pointer = NULL;
        OSSL_PARAM params[] = {
            OSSL_PARAM_DEFN(name, type, type == OSSL_PARAM_OCTET_PTR ? (void *)&pointer : o->out, len), OSSL_PARAM_END};

        o->error = 0;
        memset(o->out, 0, len);
        end(o, EVP_CIPHER_CTX_get_params(t->ctx[side], params));
        if (side == OURS && stock_would_draw_iv(t, name, o))
            return false;
        /* The default provider's CCM does not say how long a tag it wrote. */
        o->len = !o->result ? 0 : (int)(OSSL_PARAM_modified(params) ? params[0].return_size : len);
        if (pointer)
            memcpy(o->out, pointer, (size_t)o->len);
    }
    compare(name, outcomes[STOCK].result);
    return outcomes[STOCK].result;
}

static void compare_state(twin *t)
{
    static const char *const NUMBERS[] = {"keylen", "padding", "num", "taglen", "tlsaadpad", "ivlen"};
    size_t iv_len;

    for (size_t i = 0; i < GM_COUNT(NUMBERS); i++)
        compare_param(t, NUMBERS[i], OSSL_PARAM_UNSIGNED_INTEGER, sizeof iv_len);
    memcpy(&iv_len, outcomes[STOCK].out, sizeof iv_len);
    if (!t->iv_is_random) {
        compare_param(t, "iv", ncalls % 2 ? OSSL_PARAM_OCTET_STRING : OSSL_PARAM_OCTET_PTR, iv_len);
        compare_param(t, "updated-iv", ncalls % 2 ? OSSL_PARAM_OCTET_PTR : OSSL_PARAM_OCTET_STRING, iv_len);
    }
}

static bool keep_output(twin *t, bool ok)
{
    t->out_len = ok ? (size_t)outcomes[STOCK].len : 0;
    memcpy(t->out, outcomes[STOCK].out, t->out_len);
    compare_state(t);
    return ok;
}

static bool conclude(twin *t)
{
    compare("the same outcome", outcomes[STOCK].result > 0);
    return keep_output(t, outcomes[STOCK].result > 0);
}

bool twin_open(twin *t, const test_host *host, const char *name)
{
    *t = (twin){.cipher = {host_cipher(host, name), EVP_CIPHER_fetch(host->libctx, name, "provider=default")}};
    ERR_clear_error();
    ncalls = 0;
    if (!t->cipher[STOCK])
        return false;
    for (int side = OURS; side <= STOCK; side++)
        t->ctx[side] = EVP_CIPHER_CTX_new();
    return true;
}

void twin_close(twin *t)
{
    for (int side = OURS; side <= STOCK; side++)
        EVP_CIPHER_CTX_free(t->ctx[side]);
    EVP_CIPHER_free(t->cipher[STOCK]);
}

bool twin_init(twin *t, bool naming_cipher, const uint8_t *key, const uint8_t *iv, int encrypt)
{
    begin("init: cipher %d, key %d, IV %d, encrypt %d", naming_cipher, !!key, !!iv, encrypt);
    for (int side = OURS; side <= STOCK; side++)
        end(&outcomes[side],
            EVP_CipherInit_ex2(t->ctx[side], naming_cipher ? t->cipher[side] : NULL, key, iv, encrypt, NULL));
    compare("the same outcome", outcomes[STOCK].result);
    return outcomes[STOCK].result && keep_output(t, true);
}

static const uint8_t *place(outcome *o, placement where, const uint8_t *in, size_t len)
{
    return where == IN_PLACE && in ? memcpy(o->out, in, len) : in;
}

static const char *const PLACEMENTS[] = {"apart", "in place", "with no output"};

bool twin_update(twin *t, placement where, const uint8_t *in, size_t len)
{
    begin("update: %zu bytes%s, %s", len, in ? "" : " at NULL", PLACEMENTS[where]);
    for (int side = OURS; side <= STOCK; side++) {
        outcome *o = &outcomes[side];

        end(o, EVP_CipherUpdate(t->ctx[side], where == NO_OUTPUT ? NULL : o->out, &o->len, place(o, where, in, len),
                                (int)len));
    }
    return conclude(t);
}

bool twin_one_shot(twin *t, placement where, const uint8_t *in, size_t len)
{
    begin("EVP_Cipher: %zu bytes%s, %s", len, in ? "" : " at NULL", PLACEMENTS[where]);
    for (int side = OURS; side <= STOCK; side++) {
        outcome *o = &outcomes[side];

        end(o, EVP_Cipher(t->ctx[side], where == NO_OUTPUT ? NULL : o->out, place(o, where, in, len), (unsigned)len));
        o->len = o->result;
        /* OpenSSL 4.0 has this reason for a CCM decryption without a tag. gmaccel follows 3.6, which has none. */
        if (side == STOCK && OPENSSL_version_major() >= 4 && ERR_GET_REASON(o->error) == PROV_R_TAG_NOT_SET)
            o->error = 0;
    }
    compare("the same outcome", outcomes[STOCK].result >= 0);
    return keep_output(t, outcomes[STOCK].result >= 0);
}

bool twin_final(twin *t)
{
    begin("final");
    for (int side = OURS; side <= STOCK; side++)
        end(&outcomes[side], EVP_CipherFinal_ex(t->ctx[side], outcomes[side].out, &outcomes[side].len));
    return conclude(t);
}

bool twin_copy(twin *t)
{
    begin("copy");
    for (int side = OURS; side <= STOCK; side++) {
        EVP_CIPHER_CTX *copy = EVP_CIPHER_CTX_new();

        end(&outcomes[side], EVP_CIPHER_CTX_copy(copy, t->ctx[side]));
        EVP_CIPHER_CTX_free(t->ctx[side]);
        t->ctx[side] = copy;
    }
    return conclude(t);
}

bool twin_padding(twin *t, bool padding)
{
    begin("padding: %d", padding);
    for (int side = OURS; side <= STOCK; side++)
        end(&outcomes[side], EVP_CIPHER_CTX_set_padding(t->ctx[side], padding));
    return conclude(t);
}

bool twin_set(twin *t, OSSL_PARAM param)
{
    begin("set %s: type %u, %zu bytes from %d", param.key, param.data_type, param.data_size,
          param.data ? *(uint8_t *)param.data : -1);
    for (int side = OURS; side <= STOCK; side++)
        end(&outcomes[side], EVP_CIPHER_CTX_set_params(t->ctx[side], (OSSL_PARAM[]){param, OSSL_PARAM_END}));
    return conclude(t);
}

bool twin_get(twin *t, const char *name, size_t len)
{
    begin("get %s: %zu bytes", name, len);
    return keep_output(t, compare_param(t, name, OSSL_PARAM_OCTET_STRING, len));
}

bool twin_ctrl(twin *t, int command, int len, const uint8_t *bytes)
{
    begin("ctrl 0x%x: %d%s", (unsigned)command, len, bytes ? " bytes" : "");
    for (int side = OURS; side <= STOCK; side++) {
        outcome *o = &outcomes[side];

        o->len = !bytes ? 0 : len < 0 ? EVP_CIPHER_CTX_get_iv_length(t->ctx[side]) : len;
        end(o, EVP_CIPHER_CTX_ctrl(t->ctx[side], command, len, bytes ? memcpy(o->out, bytes, (size_t)o->len) : NULL));
    }
    return conclude(t);
}
