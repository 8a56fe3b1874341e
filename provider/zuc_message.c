#include "zuc_message.h"

static const gm_zuc_sizes *sizes_of(const gm_zuc_message *m)
{
    return &gm_zuc_sizes_of[m->ctx.algorithm->zuc];
}

static bool is_mac(const gm_zuc_message *m)
{
    return m->ctx.algorithm->kind->init == NULL;
}

static bool has_iv_tail(const gm_zuc_message *m)
{
    return m->ctx.algorithm->key_len > GM_ZUC_MAX_KEY_LEN;
}

/* The length of the IV that 3GPP builds from the fields, or 0 if the algorithm is not 3GPP's. */
static size_t built_iv_len(const gm_zuc_message *m)
{
    gm_zuc_algorithm zuc = m->ctx.algorithm->zuc;

    if (zuc == GM_ZUC_EEA3 || zuc == GM_ZUC_EIA3)
        return GM_ZUC_IV5_LEN;
    return zuc >= GM_ZUC_NEA6 ? GM_ZUC_IV16_LEN : 0;
}

/* EIA3's 16-byte IV is the generator's own, and has no fields. */
static bool iv_has_fields(const gm_zuc_message *m)
{
    return built_iv_len(m) == GM_ZUC_IV16_LEN || m->iv_len == GM_ZUC_IV5_LEN;
}

void gm_zuc_message_set_up(gm_context *ctx)
{
    gm_zuc_message *m = (gm_zuc_message *)ctx;

    m->iv_len = ctx->algorithm->iv_len;
    m->tag_len = 31 - (size_t)__builtin_clz(sizes_of(m)->tag_lens);
}

void gm_zuc_message_end(gm_zuc_message *m)
{
    m->state = GM_NO_IV;
    m->text = m->aad = (gm_bit_string){0};
}

static void abandon_message(gm_zuc_message *m)
{
    if (m->state == GM_IN_MESSAGE)
        gm_zuc_message_end(m);
}

static bool check_iv_len(const gm_zuc_message *m, uint64_t len)
{
    return gm_check_len_in(&m->ctx, PROV_R_INVALID_IV_LENGTH, "IV", has_iv_tail(m) ? 1U << 16 : sizes_of(m)->iv_lens,
                           len);
}

bool gm_zuc_message_check_iv(const gm_zuc_message *m, const uint8_t *iv, size_t iv_len)
{
    return check_iv_len(m, iv_len) &&
           (gm_zuc_iv_in_range(iv, iv_len) ||
            GM_REFUSE(&m->ctx, PROV_R_INVALID_DATA, "takes a 25-byte IV only if its last eight bytes are below 64"));
}

static void set_key(gm_zuc_message *m, const uint8_t *key)
{
    memcpy(m->key, key, m->ctx.algorithm->key_len);
    m->has_key = true;
}

static void set_iv(gm_zuc_message *m, const uint8_t *iv, size_t iv_len)
{
    memset(m->iv, 0, sizeof m->iv);
    memcpy(m->iv, iv, iv_len);
    m->iv_len = iv_len;
    m->state = GM_IV_WAITING;
    if (iv_has_fields(m))
        gm_zuc_iv_read(&m->fields, iv, iv_len);
}

/* One call's parameters. All are checked before any takes effect. */
typedef struct {
    const OSSL_PARAM *key, *iv, *iv_len, *size, *bits, *aad_bits, *count, *bearer, *direction, *extra_iv;
    uint64_t iv_len_value, size_value, bits_value, aad_bits_value, count_value, bearer_value, direction_value;
} request;

GM_INLINE bool read_octets(const gm_zuc_message *m, const OSSL_PARAM **slot, const OSSL_PARAM *p)
{
    *slot = p;
    return gm_param_is_octets(m->ctx.provider, p);
}

GM_INLINE bool read_number(const gm_zuc_message *m, const OSSL_PARAM **slot, uint64_t *value, const OSSL_PARAM *p,
                           uint64_t max)
{
    *slot = p;
    return gm_param_read_uint(m->ctx.provider, p, max, value);
}

/* Those that come with each packet are tried first. Names that are not ours are ignored. */
static bool read_param(const gm_zuc_message *m, request *r, const OSSL_PARAM *p)
{
    if (gm_param_is(p, OSSL_MAC_PARAM_IV))
        return read_octets(m, &r->iv, p);
    if (gm_param_is(p, GM_PARAM_COUNT))
        return read_number(m, &r->count, &r->count_value, p, UINT32_MAX);
    if (gm_param_is(p, GM_PARAM_BITS))
        return read_number(m, &r->bits, &r->bits_value, p, UINT64_MAX);
    if (gm_param_is(p, GM_PARAM_BEARER))
        return read_number(m, &r->bearer, &r->bearer_value, p, GM_ZUC_MAX_BEARER);
    if (gm_param_is(p, GM_PARAM_DIRECTION))
        return read_number(m, &r->direction, &r->direction_value, p, 1);
    if (gm_param_is(p, GM_PARAM_AAD_BITS))
        return read_number(m, &r->aad_bits, &r->aad_bits_value, p, UINT64_MAX);
    if (gm_param_is(p, GM_PARAM_EXTRA_IV))
        return read_octets(m, &r->extra_iv, p);
    if (!is_mac(m))
        return !gm_param_is(p, OSSL_CIPHER_PARAM_IVLEN) || read_number(m, &r->iv_len, &r->iv_len_value, p, SIZE_MAX);
    if (gm_param_is(p, OSSL_MAC_PARAM_KEY))
        return read_octets(m, &r->key, p);
    return !gm_param_is(p, OSSL_MAC_PARAM_SIZE) || read_number(m, &r->size, &r->size_value, p, SIZE_MAX);
}

static bool read_request(const gm_zuc_message *m, request *r, const OSSL_PARAM params[])
{
    static const request NOTHING;

    *r = NOTHING;
    for (; !gm_params_empty(params); params++)
        if (!read_param(m, r, params))
            return false;
    return true;
}

static bool check_fields(const gm_zuc_message *m, const request *r)
{
    const OSSL_PARAM *field = r->count ? r->count : r->bearer ? r->bearer : r->direction;

    if (field && !built_iv_len(m))
        return GM_REFUSEF(&m->ctx, PROV_R_NOT_SUPPORTED, "is not a 3GPP algorithm, and takes no %s", field->key);
    if (r->extra_iv && built_iv_len(m) != GM_ZUC_IV16_LEN)
        return GM_REFUSE(&m->ctx, PROV_R_NOT_SUPPORTED, "takes no " GM_PARAM_EXTRA_IV);
    return !r->extra_iv || gm_check_len_in(&m->ctx, PROV_R_INVALID_IV_LENGTH, GM_PARAM_EXTRA_IV,
                                           1U << GM_ZUC_EXTRA_IV_LEN, r->extra_iv->data_size);
}

static bool starts_anew(const request *r)
{
    return r->key || r->iv || r->count;
}

/* init_iv_len is the length of an IV that came as an argument of the same init, or 0. */
static bool check_request(const gm_zuc_message *m, const request *r, size_t init_iv_len)
{
    const gm_context *ctx = &m->ctx;
    const OSSL_PARAM *length = r->bits ? r->bits : r->aad_bits ? r->aad_bits : r->size;

    if (r->count && (r->iv || init_iv_len))
        return GM_REFUSE(ctx, PROV_R_INVALID_DATA, "takes an iv or a count, not both in one call");
    if (r->iv && !is_mac(m))
        return GM_REFUSE(ctx, PROV_R_NOT_SUPPORTED, "takes its IV at init, not as the iv parameter");
    if (r->aad_bits && m->ctx.algorithm->zuc != GM_ZUC_NCA6)
        return GM_REFUSE(ctx, PROV_R_NOT_SUPPORTED, "takes no " GM_PARAM_AAD_BITS);
    if (length && m->state == GM_IN_MESSAGE && !starts_anew(r))
        return GM_REFUSEF(ctx, PROV_R_INVALID_STATE, "takes %s before the data, not in mid-message", length->key);
    if (r->iv_len && !check_iv_len(m, r->iv_len_value))
        return false;
    if (r->iv_len && init_iv_len && r->iv_len_value != init_iv_len)
        return GM_REFUSE(ctx, PROV_R_INVALID_IV_LENGTH, "was given its IV before ivlen: set ivlen in an earlier call");
    return check_fields(m, r) && (!r->key || gm_check_key_len(ctx, r->key->data_size)) &&
           (!r->iv || gm_zuc_message_check_iv(m, r->iv->data, r->iv->data_size)) &&
           (!r->size || gm_check_len_in(ctx, PROV_R_INVALID_TAG_LENGTH, "tag", sizes_of(m)->tag_lens, r->size_value));
}

/* The fields go into an IV that has not been used yet, whichever came first. */
static void apply_fields(gm_zuc_message *m, const request *r)
{
    if (r->bearer)
        m->fields.bearer = (uint8_t)r->bearer_value;
    if (r->direction)
        m->fields.direction = (uint8_t)r->direction_value;
    if (r->extra_iv)
        memcpy(m->fields.extra, r->extra_iv->data, sizeof m->fields.extra);
    if (r->count) {
        m->fields.count = (uint32_t)r->count_value;
        memset(m->iv, 0, sizeof m->iv);
        m->iv_len = iv_has_fields(m) ? m->iv_len : built_iv_len(m);
        m->state = GM_IV_WAITING;
    }
    if ((r->count || r->bearer || r->direction || r->extra_iv) && m->state == GM_IV_WAITING && iv_has_fields(m))
        gm_zuc_iv_write(m->iv, m->iv_len, &m->fields);
}

static void apply_request(gm_zuc_message *m, const request *r)
{
    if (starts_anew(r))
        abandon_message(m);
    if (r->key)
        set_key(m, r->key->data);
    if (r->iv)
        set_iv(m, r->iv->data, r->iv->data_size);
    if (r->iv_len && r->iv_len_value != m->iv_len) { /* an IV that is waiting was read at the wrong length */
        m->iv_len = (size_t)r->iv_len_value;
        m->state = m->state == GM_IV_WAITING ? GM_NO_IV : m->state;
    }
    if (r->size)
        m->tag_len = (size_t)r->size_value;
    if (r->bits)
        m->text = (gm_bit_string){true, r->bits_value, 0};
    if (r->aad_bits)
        m->aad = (gm_bit_string){true, r->aad_bits_value, 0};
    apply_fields(m, r);
}

bool gm_zuc_message_set_params(gm_zuc_message *m, const OSSL_PARAM params[])
{
    request r;

    if (!read_request(m, &r, params) || !check_request(m, &r, 0))
        return false;
    apply_request(m, &r);
    return true;
}

bool gm_zuc_message_init(gm_context *ctx, const uint8_t *key, const uint8_t *iv, size_t iv_len,
                         const OSSL_PARAM params[])
{
    gm_zuc_message *m = (gm_zuc_message *)ctx;
    bool has_request = !gm_params_empty(params);
    request r;

    abandon_message(m);
    if (iv && !gm_zuc_message_check_iv(m, iv, iv_len))
        return false;
    if (has_request && (!read_request(m, &r, params) || !check_request(m, &r, iv ? iv_len : 0)))
        return false;
    if (key)
        set_key(m, key);
    if (iv)
        set_iv(m, iv, iv_len);
    if (has_request)
        apply_request(m, &r);
    return true;
}

bool gm_zuc_message_check_data(const gm_zuc_message *m, const gm_bit_string *string, size_t len)
{
    const gm_context *ctx = &m->ctx;

    if (!gm_check_has_key(ctx, m->has_key))
        return false;
    if (m->state == GM_NO_IV)
        return GM_REFUSE(ctx, PROV_R_INVALID_IV_LENGTH, "has no IV: each message needs a new one");
    if (m->state == GM_IV_WAITING && !gm_zuc_iv_fits_tag(ctx->algorithm->zuc, m->iv, m->tag_len))
        return GM_REFUSEF(ctx, PROV_R_INVALID_DATA, "has an IV whose first byte, 0x%02x, is not that of a %zu-byte tag",
                          m->iv[0], m->tag_len);
    if (string->declared && len > gm_bits_to_len(string->nbits) - string->taken_len)
        return GM_REFUSEF(ctx, PROV_R_INVALID_INPUT_LENGTH, "was given too many bytes for %llu bits",
                          (unsigned long long)string->nbits);
    return true;
}

bool gm_zuc_message_begin(gm_zuc_message *m, gm_zuc *zuc)
{
    gm_zuc_algorithm algorithm = m->ctx.algorithm->zuc;

    if (m->state == GM_IN_MESSAGE)
        return false;
    m->state = GM_IN_MESSAGE;
    if (has_iv_tail(m)) {
        memcpy(m->iv + 16, m->key + GM_ZUC_MAX_KEY_LEN, GM_IV_TAIL_LEN);
        gm_zuc_load(zuc, algorithm, m->key, m->iv, 16 + GM_IV_TAIL_LEN, m->tag_len);
    } else {
        gm_zuc_load(zuc, algorithm, m->key, m->iv, m->iv_len, m->tag_len);
    }
    return true;
}

uint64_t gm_bit_string_take(gm_bit_string *string, size_t len)
{
    string->taken_len += len;

    bool reaches_end = string->declared && string->taken_len == gm_bits_to_len(string->nbits);
    return 8 * (uint64_t)len - (reaches_end ? -string->nbits & 7 : 0);
}

bool gm_zuc_message_check_complete(const gm_zuc_message *m, const gm_bit_string *string)
{
    return !string->declared || string->taken_len == gm_bits_to_len(string->nbits) ||
           GM_REFUSEF(&m->ctx, PROV_R_INVALID_INPUT_LENGTH, "was given too few bytes for %llu bits",
                      (unsigned long long)string->nbits);
}

bool gm_zuc_message_check_final(gm_zuc_message *m)
{
    if (!gm_zuc_message_check_data(m, &m->text, 0))
        return false;
    if (gm_zuc_message_check_complete(m, &m->aad) && gm_zuc_message_check_complete(m, &m->text))
        return true;
    gm_zuc_message_end(m);
    return false;
}
