/*
 * Seeded sequences of EVP calls on SM4 must do in gmaccel just what they do in the default provider.
 *
 * A sequence is a few messages, each encrypted and then decrypted as a careful caller would, with stray calls thrown in
 * between the steps. The generator steers round the departures, which departures.c lists and checks.
 */
#include <openssl/crypto.h>

#include "support/data.h"
#include "support/walk.h"
#include "twin.h"

enum { MAX_IV_LEN = 140, TAG_LEN = 16, RECORD_OVERHEAD = EVP_GCM_TLS_EXPLICIT_IV_LEN };

static twin t;
static int mode;
static size_t stray_percent, nround_trips;
static uint8_t keys[2][32], ivs[3][MAX_IV_LEN], data[TWIN_MAX_LEN];

/* As much of the contexts' state as it takes to see a departure coming. */
static struct model {
    bool encrypt, has_key, key_encrypts, has_iv;
    size_t nheld; /* ECB and CBC */

    /* GCM and CCM */
    bool begun; /* this IV has been used */
    bool over;  /* the default provider would go on with this message, and gmaccel would not */
    bool has_aad, has_text, length_given;
    size_t length;
    bool old_length; /* the default provider's CCM still has the length, and with it the nonce, of an earlier message */
    bool tag_to_check; /* set, and not yet used */
    bool stale_tag;    /* the default provider holds a tag that is not this message's */
    bool counts;       /* tlsivfixed has been set */
    bool records;      /* tlsaad has been set */
} m;

static bool chance(size_t percent)
{
    return random_below(100) < percent;
}

static size_t random_len(void)
{
    return chance(40) ? 16 * random_below(5) : random_below(chance(80) ? 70 : TWIN_MAX_LEN - 100);
}

static bool is_aead(void)
{
    return mode == EVP_CIPH_GCM_MODE || mode == EVP_CIPH_CCM_MODE;
}

static bool is_padded(void)
{
    return mode == EVP_CIPH_ECB_MODE || mode == EVP_CIPH_CBC_MODE;
}

static bool is_ccm(void)
{
    return mode == EVP_CIPH_CCM_MODE;
}

static void init(bool naming_cipher, const uint8_t *key, const uint8_t *iv, bool encrypt)
{
    if (is_ccm() && encrypt != m.encrypt && (m.tag_to_check || m.stale_tag || m.begun))
        naming_cipher = true;
    if (naming_cipher)
        m = (struct model){0};
    if (!key && m.has_key && encrypt != m.key_encrypts && (is_padded() || mode == EVP_CIPH_XTS_MODE))
        key = keys[0];
    if (key && !iv && m.begun)
        iv = ivs[0];
    /* EVP believes any keylen or ivlen that was set without an error, and the provider then refuses the key or IV. */
    if (!twin_init(&t, naming_cipher, key, iv, encrypt)) {
        m = (struct model){0};
        check(twin_init(&t, true, key, iv, encrypt));
    }
    m.encrypt = encrypt;
    m.nheld = 0;
    m.has_key |= key != NULL;
    m.key_encrypts = key ? encrypt : m.key_encrypts;
    if (iv) {
        m.has_iv = true;
        m.old_length |= is_ccm() && m.begun;
        m.begun = m.over = m.has_aad = m.has_text = m.length_given = false;
    }
}

/* GCM would make up an IV, and the two would differ. */
static bool would_draw_iv(void)
{
    return mode == EVP_CIPH_GCM_MODE && m.encrypt && !m.has_iv;
}

static bool ccm_update_departs(placement where, const uint8_t *in)
{
    bool is_length = where == NO_OUTPUT && !in;

    if (m.records || is_length)
        return false;
    return m.old_length || (where == NO_OUTPUT ? m.has_aad : !m.encrypt && m.stale_tag && !m.tag_to_check);
}

static void note_ccm_update(placement where, const uint8_t *in, size_t len, bool ok)
{
    if (where != NO_OUTPUT && m.length_given && len != m.length && !m.records) {
        init(true, NULL, NULL, m.encrypt); /* refusing this has spoilt the default provider's context */
    } else if (where != NO_OUTPUT) {
        m.has_text = ok;
        m.over = m.begun;
        m.stale_tag |= m.begun;
        m.tag_to_check &= !m.begun;
    } else if (ok) {
        m.has_aad = in && len;
        m.old_length = false;
        m.length = in ? m.length : len;
        m.length_given = true;
    }
}

static bool update(placement where, const uint8_t *in, size_t len, bool one_shot)
{
    if (m.over || would_draw_iv() || (is_ccm() && ccm_update_departs(where, in)) ||
        (one_shot && (mode == EVP_CIPH_CBC_MODE ? len % 16 != 0 : mode == EVP_CIPH_GCM_MODE && len == 0)))
        return false;
    if (where == IN_PLACE && m.nheld && !one_shot)
        where = APART;

    bool ok = (one_shot ? twin_one_shot : twin_update)(&t, where, in, len);

    if (ok && is_padded() && !one_shot)
        m.nheld += len - t.out_len;
    m.begun |= is_aead() && m.has_key && (m.has_iv || m.records);
    if (is_ccm())
        note_ccm_update(where, in, len, ok);
    return ok;
}

static bool final(void)
{
    bool is_gcm = mode == EVP_CIPH_GCM_MODE;

    if (is_ccm() ? !m.has_text || (m.records && (m.has_iv || OPENSSL_version_major() >= 4))
                 : m.over || would_draw_iv() || (is_gcm && !m.encrypt && m.stale_tag && !m.tag_to_check))
        return false;

    bool ok = twin_final(&t);

    if (ok)
        m.nheld = 0;
    if (is_gcm) {
        m.begun = true;
        m.over = !ok;
        m.has_text = ok && m.encrypt;
        m.stale_tag = true;
        m.tag_to_check = false;
    }
    return ok;
}

static void set_tag(const uint8_t *tag, size_t len)
{
    if (m.records ||
        (is_ccm() && (m.has_key || m.tag_to_check) && len != (size_t)EVP_CIPHER_CTX_get_tag_length(t.ctx[0])))
        return;
    if (twin_ctrl(&t, EVP_CTRL_AEAD_SET_TAG, (int)len, tag) && tag)
        m.tag_to_check = m.stale_tag = true;
    m.has_text &= is_ccm() || !tag;
}

static bool get_tag(size_t len)
{
    return (!m.encrypt || !m.stale_tag || (m.has_text && !(is_ccm() && m.records))) && twin_get(&t, "tag", len);
}

static void set_iv_len(size_t len)
{
    if (is_ccm() ? !m.has_key : !m.counts || len >= 8)
        twin_set(&t, (OSSL_PARAM)OSSL_PARAM_size_t("ivlen", &len));
}

static void set_standard(const char *name)
{
    twin_set(&t, (OSSL_PARAM)OSSL_PARAM_utf8_string("xts_standard", (char *)name, strlen(name)));
}

/* The default provider's TLS code writes out of bounds with such an IV. */
static bool has_short_iv(void)
{
    return EVP_CIPHER_CTX_get_iv_length(t.ctx[0]) < 8;
}

static void set_fixed_iv(int len)
{
    if (has_short_iv())
        return;
    t.iv_is_random = mode == EVP_CIPH_GCM_MODE && m.encrypt;

    bool ok = twin_ctrl(&t, EVP_CTRL_AEAD_SET_IV_FIXED, len, ivs[0]), was_random = t.iv_is_random;

    t.iv_is_random = false;
    m.counts |= ok;
    m.has_text &= is_ccm();
    m.has_iv |= ok && mode == EVP_CIPH_GCM_MODE;
    if (ok && was_random && len > 0)
        init(false, NULL, ivs[0], true);
}

static bool expect_record(size_t header_len, size_t stated_len)
{
    uint8_t header[TAG_LEN] = {1, 2, 3, 4, 5, 6, 7, 8, 23, 3, 3, (uint8_t)(stated_len >> 8), (uint8_t)stated_len};
    bool ok = twin_ctrl(&t, EVP_CTRL_AEAD_TLS1_AAD, (int)header_len, header);

    if (ok) {
        m.records = m.stale_tag = true;
        m.tag_to_check = m.has_text = false;
    } else if (header_len == EVP_AEAD_TLS1_AAD_LEN) {
        init(true, NULL, NULL, m.encrypt);
    }
    return ok;
}

static void stray_number(void)
{
    static const char *const NAMES[] = {"padding", "num", "keylen", "tls-mac-size", "use-bits", "tls-version", "other"};
    const char *name = NAMES[random_below(GM_COUNT(NAMES))];
    unsigned value = (unsigned)random_below(2) * (unsigned)random_below(16);

    /* Before 3.6, the default provider takes any num. */
    if (strcmp(name, "use-bits") == 0 || strcmp(name, "tls-version") == 0 ||
        (strcmp(name, "num") == 0 && OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 6))
        value = 0;
    twin_set(&t, (OSSL_PARAM)OSSL_PARAM_DEFN(name, chance(90) ? OSSL_PARAM_UNSIGNED_INTEGER : OSSL_PARAM_OCTET_STRING,
                                             &value, sizeof value));
    if (strcmp(name, "keylen") == 0)
        init(false, keys[0], NULL, m.encrypt);
}

static void note_tls_iv(bool started)
{
    if (started && mode == EVP_CIPH_GCM_MODE) {
        m.begun = true;
        m.has_text = false;
    }
}

static void stray_tls_call(void)
{
    switch (random_below(4)) {
    case 0:
        expect_record(chance(80) ? EVP_AEAD_TLS1_AAD_LEN : 12, 24 + random_len());
        break;
    case 1:
        set_fixed_iv(mode == EVP_CIPH_GCM_MODE && chance(30) ? -1 : 3 + (int)random_below(3));
        break;
    case 2:
        note_tls_iv(twin_get(&t, "tlsivgen", 1 + random_below(14)));
        break;
    default:
        note_tls_iv(twin_ctrl(&t, EVP_CTRL_GCM_SET_IV_INV, 8, ivs[1]));
    }
}

static void stray_call(void)
{
    static const char *const STANDARDS[] = {"GB", "ieee", "neither"};

    switch (random_below(12)) {
    case 0:
    case 1:
        init(chance(15), chance(40) ? keys[random_below(2)] : NULL, chance(50) ? ivs[random_below(3)] : NULL,
             chance(25) != m.encrypt);
        break;
    case 2:
    case 3:
        update((placement)random_below(is_aead() ? 3 : 2), data, random_len(), chance(20));
        break;
    case 4:
        final();
        break;
    case 5:
        check((mode == EVP_CIPH_XTS_MODE && !m.has_key) || twin_copy(&t));
        break;
    case 6:
        twin_padding(&t, chance(50));
        break;
    case 7:
        stray_number();
        break;
    case 8:
        set_iv_len(random_below(chance(80) ? 17 : MAX_IV_LEN));
        break;
    case 9:
        if (is_aead())
            set_tag(chance(70) ? data : NULL, random_below(TAG_LEN + 3));
        else
            set_standard(STANDARDS[random_below(3)]);
        break;
    case 10:
        if (chance(70))
            get_tag(random_below(TAG_LEN + 3));
        else
            twin_get(&t, chance(50) ? "iv" : "updated-iv", random_below(is_ccm() ? 8 : 20));
        break;
    default:
        if (is_aead())
            stray_tls_call();
        else
            update(APART, NULL, 0, false);
    }
}

static void stray(void)
{
    while (chance(stray_percent))
        stray_call();
}

typedef struct message {
    const uint8_t *key, *iv;
    size_t iv_len, tag_len, aad_len;
    bool padding, ieee, record;
    uint8_t text[2 * TWIN_MAX_LEN], tag[TAG_LEN];
    size_t len;
} message;

static void start(const message *msg, bool encrypt)
{
    if (chance(is_ccm() ? 80 : 50))
        init(true, NULL, NULL, encrypt);
    stray();
    if (is_aead())
        set_iv_len(msg->iv_len);
    if (is_ccm())
        set_tag(NULL, msg->tag_len);
    if (mode == EVP_CIPH_XTS_MODE)
        set_standard(msg->ieee ? "IEEE" : "GB");
    stray();
    init(false, msg->key, msg->record ? NULL : msg->iv, encrypt);
    twin_padding(&t, msg->padding);
    stray();
}

/* These two replace the text with what came out, and return whether every step worked. */

static bool send_record(message *msg, bool encrypt)
{
    size_t tag_len = mode == EVP_CIPH_GCM_MODE ? TAG_LEN : msg->tag_len;

    set_fixed_iv(EVP_GCM_TLS_FIXED_IV_LEN);
    stray();
    msg->len += encrypt ? RECORD_OVERHEAD + tag_len : 0;
    if (!expect_record(EVP_AEAD_TLS1_AAD_LEN, msg->len - (encrypt ? tag_len : 0)))
        return false;
    stray();
    if (!update(IN_PLACE, msg->text, msg->len, chance(20)))
        return false;
    memcpy(msg->text, t.out, t.out_len);
    return true;
}

static bool send_message(message *msg, bool encrypt)
{
    uint8_t out[sizeof msg->text];
    size_t done = 0, out_len = 0;
    bool ok = true, whole = is_ccm() || mode == EVP_CIPH_XTS_MODE;

    if (is_aead() && !encrypt)
        set_tag(msg->tag, msg->tag_len);
    if (is_ccm() && (msg->aad_len || m.old_length || chance(50)))
        ok &= update(NO_OUTPUT, NULL, msg->len, false);
    stray();
    if (is_aead() && msg->aad_len)
        ok &= update(NO_OUTPUT, data, msg->aad_len, false);
    do {
        size_t len = whole ? msg->len : gm_min(random_len(), msg->len - done);

        stray();
        ok = ok && update((placement)random_below(2), msg->text + done, len, false);
        memcpy(out + out_len, t.out, ok ? t.out_len : 0);
        out_len += ok ? t.out_len : 0;
        done += len;
    } while (done < msg->len);
    stray();
    if (!ok || !final())
        return false;
    memcpy(msg->text, out, out_len);
    memcpy(msg->text + out_len, t.out, t.out_len);
    msg->len = gm_min(out_len + t.out_len, TWIN_MAX_LEN);
    stray();
    if (!is_aead() || !encrypt)
        return true;
    ok = get_tag(msg->tag_len);
    if (ok)
        memcpy(msg->tag, t.out, msg->tag_len);
    return ok;
}

static void round_trip(void)
{
    message msg = {.key = keys[random_below(2)], .iv = ivs[random_below(3)], .len = random_len()};

    msg.record = is_aead() && chance(30);
    msg.iv_len = msg.record || chance(50) ? 12 : is_ccm() ? 7 + random_below(7) : 1 + random_below(128);
    msg.tag_len = 4 + 2 * random_below(7);
    msg.aad_len = chance(70) ? random_len() : 0;
    msg.padding = chance(70);
    msg.ieee = chance(50);
    memcpy(msg.text, data, sizeof data);
    for (int encrypt = 1; encrypt >= 0; encrypt--) {
        start(&msg, encrypt);
        if (!(msg.record ? send_record : send_message)(&msg, encrypt))
            return;
        if (msg.len && chance(15))
            msg.text[msg.len - 1] ^= 1;
    }
    nround_trips++;
}

static void matches_default(const test_host *host, const char *name)
{
    static const size_t STRAY_PERCENTS[] = {0, 10, 30, 70};
    size_t nsequences = sampling() ? 40 : 1500;

    nround_trips = 0;
    for (size_t i = 0; i < nsequences; i++) {
        describe_case("%s, sequence %zu", name, i);
        if (!twin_open(&t, host, name)) {
            print_message("[  SKIPPED ] %s: this OpenSSL has none\n", name);
            return;
        }
        mode = EVP_CIPHER_get_mode(t.cipher[0]);
        stray_percent = STRAY_PERCENTS[i % GM_COUNT(STRAY_PERCENTS)];
        random_bytes(keys[0], sizeof keys);
        random_bytes(ivs[0], sizeof ivs);
        random_bytes(data, sizeof data);
        memset(ivs[2] + random_below(16), 0xff, 16);
        init(true, NULL, NULL, chance(50));
        for (size_t j = 0; j < 3; j++)
            round_trip();
        twin_close(&t);
    }
    print_message("%s: %zu sequences agree, with %zu whole round trips\n", name, nsequences, nround_trips);
    check(nround_trips > nsequences / 2);
}

static void every_sm4_mode_matches_default(void **state)
{
    const test_host *host = *state;

    for (size_t i = 0; i < host->nciphers; i++)
        if (strncmp(EVP_CIPHER_get0_name(host->ciphers[i]), "SM4", 3) == 0)
            matches_default(host, EVP_CIPHER_get0_name(host->ciphers[i]));
}

/* The argument, if any, is the version of OpenSSL that the caller means this to run on. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sm4_mode_matches_default)};

    print_message("against %s\n", OpenSSL_version(OPENSSL_VERSION));
    if (argc > 1 && strncmp(OpenSSL_version(OPENSSL_VERSION_STRING), argv[1], strlen(argv[1])) != 0)
        return 1;
    return run_on_backend(best_backend(), tests, GM_COUNT(tests));
}
