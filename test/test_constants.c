/* Recomputes the numbers of sm4_basis.h and zuc_maps.h from the S-boxes, by the derivations in their comments. */
#include "bytes.h"
#include "sm4/sm4_basis.h"
#include "sm4/sm4_sbox.h"
#include "support/check.h"
#include "zuc/zuc_maps.h"
#include "zuc/zuc_sbox.h"

#define BYTE(hex) 0x##hex,
static const uint8_t SM4_S[256] = {SM4_SBOX(BYTE)}, S0[256] = {ZUC_S0(BYTE)}, S1[256] = {ZUC_S1(BYTE)};

enum { AES_FIELD = 0x11b, SM4_FIELD = 0x1f5, ZUC_FIELD = 0x18b, AES_CONSTANT = 0x63, SM4_CONSTANT = 0xd3 };

typedef uint8_t byte_fn(uint8_t x);

static uint8_t rotl8(unsigned x, unsigned n)
{
    return (uint8_t)(x << n | x >> (8 - n));
}

static uint8_t multiply(unsigned a, unsigned b, unsigned field)
{
    unsigned product = 0;

    for (; b; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a = a << 1 ^ (a & 0x80 ? field : 0);
    }
    return (uint8_t)product;
}

/* x^254 */
static uint8_t invert(uint8_t x, unsigned field)
{
    uint8_t inverse = 1;

    for (int i = 1; i < 8; i++) {
        x = multiply(x, x, field);
        inverse = multiply(inverse, x, field);
    }
    return inverse;
}

static uint8_t preimage(byte_fn *f, uint8_t y)
{
    for (unsigned x = 0; x < 256; x++)
        if (f((uint8_t)x) == y)
            return (uint8_t)x;
    check_failed(__FILE__, __LINE__, "the map is one to one");
}

/* The polynomial p at `root`, in AES's field. */
static uint8_t substitute(unsigned p, uint8_t root)
{
    uint8_t value = 0;

    for (int i = 8; i >= 0; i--)
        value = multiply(value, root, AES_FIELD) ^ (p >> i & 1);
    return value;
}

static uint8_t aes_linear(uint8_t y)
{
    return y ^ rotl8(y, 1) ^ rotl8(y, 2) ^ rotl8(y, 3) ^ rotl8(y, 4);
}

typedef enum { PLAIN, AFTER_INVERSION } map_use;

/* Checking all 256 inputs shows that f is affine, and fixes every number once high[0] is zero. */
static void check_map(const char *name, const gm_byte_map *map, byte_fn *f, map_use use)
{
    describe_case("%s", name);
    check(map->high[0] == 0);
    for (unsigned x = 0; x < 256; x++) {
        unsigned index = use == AFTER_INVERSION ? aes_linear((uint8_t)x) ^ AES_CONSTANT : x, product = 0;

        for (unsigned i = 0; i < 8; i++)
            product |= (unsigned)__builtin_parityll(x & map->matrix >> 8 * (7 - i)) << i;
        check((map->low[index & 15] ^ map->high[index >> 4]) == f((uint8_t)x));
        check((product ^ map->constant) == f((uint8_t)x));
    }
}

/* SM4. The standard's S-box is A(inverse(A(x) ^ 0xd3)) ^ 0xd3 in its own field. */

static uint8_t sm4_a(uint8_t x)
{
    return x ^ rotl8(x, 1) ^ rotl8(x, 3) ^ rotl8(x, 6) ^ rotl8(x, 7);
}

static uint8_t sm4_isomorphism(uint8_t x)
{
    return substitute(x, 0x23);
}

static uint8_t e(uint8_t x)
{
    return sm4_isomorphism(sm4_a(x));
}

static uint8_t e_inverse(uint8_t x)
{
    return preimage(e, x);
}

static uint8_t b(uint8_t y)
{
    return sm4_a(preimage(sm4_isomorphism, y));
}

static uint32_t round_layer(uint32_t x)
{
    return x ^ gm_rotl32(x, 2) ^ gm_rotl32(x, 10) ^ gm_rotl32(x, 18) ^ gm_rotl32(x, 24);
}

static uint32_t key_layer(uint32_t x)
{
    return x ^ gm_rotl32(x, 13) ^ gm_rotl32(x, 23);
}

/* What byte i + distance of a layer's input gives to byte i of its output, under E. */
static uint8_t share(uint32_t (*layer)(uint32_t), unsigned distance, uint8_t s)
{
    return e((uint8_t)(layer((uint32_t)s << (24 - 8 * distance)) >> 24));
}

static uint8_t p(uint8_t y)
{
    return share(round_layer, 0, b(y));
}

static uint8_t q(uint8_t y)
{
    return share(round_layer, 1, b(y));
}

static uint8_t r(uint8_t y)
{
    return share(round_layer, 3, b(y));
}

static uint8_t mix_columns_product(uint8_t factor, uint8_t y)
{
    return preimage(aes_linear, multiply(factor, aes_linear(y), AES_FIELD));
}

static uint8_t mix_forward(uint8_t y)
{
    return p(y) ^ q(mix_columns_product(2, y));
}

static uint8_t mix_backward(uint8_t y)
{
    return p(y) ^ q(mix_columns_product(3, y));
}

static uint8_t key_0(uint8_t y)
{
    return share(key_layer, 0, b(y) ^ SM4_CONSTANT);
}

static uint8_t key_1(uint8_t y)
{
    return share(key_layer, 1, b(y) ^ SM4_CONSTANT);
}

static uint8_t key_2(uint8_t y)
{
    return share(key_layer, 2, b(y) ^ SM4_CONSTANT);
}

static uint8_t key_3(uint8_t y)
{
    return share(key_layer, 3, b(y) ^ SM4_CONSTANT);
}

static void sm4_sbox_through_the_aes_field(void **state)
{
    (void)state;
    check(substitute(SM4_FIELD, 0x23) == 0);
    check(SM4_INPUT_OFFSET == sm4_isomorphism(SM4_CONSTANT));
    for (unsigned i = 0; i < 256; i++) {
        uint8_t x = (uint8_t)i;

        check(SM4_S[x] == (sm4_a(invert(sm4_a(x) ^ SM4_CONSTANT, SM4_FIELD)) ^ SM4_CONSTANT));
        check(SM4_S[x] == (b(invert(e(x) ^ SM4_INPUT_OFFSET, AES_FIELD)) ^ SM4_CONSTANT));
    }
    check_map("SM4_ENTER", &SM4_ENTER, e, PLAIN);
    check_map("SM4_LEAVE", &SM4_LEAVE, e_inverse, PLAIN);
}

static void sm4_round(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 256; i++) {
        uint8_t y = (uint8_t)i;

        check(q(y) == share(round_layer, 2, b(y)) && q(y) == (p(y) ^ r(y)));
    }
    check(SM4_ROUND_OFFSET == e((uint8_t)round_layer(SM4_CONSTANT * 0x01010101U)));
    check_map("SM4_P", &SM4_P, p, AFTER_INVERSION);
    check_map("SM4_R", &SM4_R, r, AFTER_INVERSION);
    check_map("SM4_MIX_FORWARD", &SM4_MIX_FORWARD, mix_forward, AFTER_INVERSION);
    check_map("SM4_MIX_BACKWARD", &SM4_MIX_BACKWARD, mix_backward, AFTER_INVERSION);
}

static void sm4_key_schedule(void **state)
{
    (void)state;
    check_map("SM4_KEY_0", &SM4_KEY_0, key_0, AFTER_INVERSION);
    check_map("SM4_KEY_1", &SM4_KEY_1, key_1, AFTER_INVERSION);
    check_map("SM4_KEY_2", &SM4_KEY_2, key_2, AFTER_INVERSION);
    check_map("SM4_KEY_3", &SM4_KEY_3, key_3, AFTER_INVERSION);
}

/* ZUC. */

/* Each entry of the three tables is reached by some input, and changes its result. */
static void zuc_s0_as_a_feistel_network(void **state)
{
    (void)state;
    for (unsigned x = 0; x < 256; x++) {
        unsigned h = x >> 4 ^ ZUC_S0_P1[x & 15];

        check(h < 16 && ZUC_S0_P2[h] < 16);
        unsigned l = (x & 15) ^ ZUC_S0_P2[h];

        check((rotl8(ZUC_S0_LAST[l], 3) & 15) == l);
        check(S0[x] == (h << 1 ^ ZUC_S0_LAST[l]));
    }
}

static uint8_t zuc_isomorphism(uint8_t x)
{
    return substitute(x, 0x32);
}

static uint8_t s1_from_inverse(uint8_t y)
{
    return S1[invert(preimage(zuc_isomorphism, y), ZUC_FIELD)];
}

static void zuc_s1_through_the_aes_field(void **state)
{
    (void)state;
    check(substitute(ZUC_FIELD, 0x32) == 0);
    check_map("ZUC_S1_ENTER", &ZUC_S1_ENTER, zuc_isomorphism, PLAIN);
    check_map("ZUC_S1_LEAVE", &ZUC_S1_LEAVE, s1_from_inverse, AFTER_INVERSION);
}

static uint8_t reverse_bits(uint8_t x)
{
    unsigned reversed = 0;

    for (unsigned i = 0; i < 8; i++)
        reversed |= (x >> i & 1U) << (7 - i);
    return (uint8_t)reversed;
}

static void zuc_bit_reversal(void **state)
{
    (void)state;
    check_map("ZUC_REVERSE_BITS", &ZUC_REVERSE_BITS, reverse_bits, PLAIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sm4_sbox_through_the_aes_field),
        cmocka_unit_test(sm4_round),
        cmocka_unit_test(sm4_key_schedule),
        cmocka_unit_test(zuc_s0_as_a_feistel_network),
        cmocka_unit_test(zuc_s1_through_the_aes_field),
        cmocka_unit_test(zuc_bit_reversal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
