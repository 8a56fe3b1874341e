/* gmaccel-bench: the command line, and the order of the work. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backend.h"
#include "tables.h"

static const char HELP[] =
    "usage: gmaccel-bench [OPTION...] [TABLE...]\n"
    "\n"
    "Times gmaccel beside its peers, after checking everyone's output, and prints Markdown. MB is 10^6 bytes.\n"
    "\n"
    "Tables (all five by default, in under two minutes):\n"
    "  targets  each speed target: measured ratio, required and goal\n"
    "  papers   published methods beside ours\n"
    "  sizes    MB/s and cycles per byte by message size, and the fixed cost of a call\n"
    "  sweep    every length to 160 blocks, in search of cliffs\n"
    "  batches  many ZUC packets in a call, against one by one\n"
    "\n"
    "Options:\n"
    "  -n, --name NAME,...   only these algorithms: a full name, a part of one, or a pattern such as 'sm4*dec'\n"
    "  -s, --size BYTES,...  only these sizes; the sizes table takes any up to 65536, and the sweep is left out\n"
    "  -b, --backend NAME    test this back end in place of the best, and show no other by size\n"
    "  -p, --packets         in sizes and sweep, give the block modes a new IV at each call too\n"
    "  -t, --seconds N       time each table for at most N seconds\n"
    "  -o, --csv FILE        also write every measurement to FILE\n"
    "  -c, --check           check the outputs and time nothing\n"
    "  -m, --module-dir DIR  load gmaccel.so from DIR\n"
    "  -l, --list            list the algorithms\n"
    "  -h, --help            show this text\n"
    "\n"
    "A call is one of: \"stream\", an update that continues a message; \"new IV\", a whole packet, with its tag and "
    "13\n"
    "bytes of associated data where it has them; \"new key\", the same under a new key.\n"
    "The exit status is 1 for wrong output or any other error, and never depends on speed.\n";

static const struct {
    const char *name, *title;
    void (*draw)(const bench_choice *choice);
    double seconds;
} TABLES[] = {
    {"targets", "Speed targets", bench_draw_targets, 20}, {"papers", "The papers' methods", bench_draw_papers, 4},
    {"sizes", "Speed by size", bench_draw_sizes, 35},     {"sweep", "Cliffs", bench_draw_sweep, 35},
    {"batches", "Many packets", bench_draw_batches, 12},
};

static bench_choice choice;
static const char *backend_name, *module_dir, *csv_path;
static double seconds;
static bool check_only;
static unsigned chosen_tables;

static void choose_name(const char *name)
{
    bench_choice alone = {.names = {name}, .nnames = 1};
    bool known = false;

    for (size_t i = 0; i < bench_nalgorithms; i++)
        known |= bench_name_chosen(&alone, &bench_algorithms[i]);
    if (!known)
        bench_die("no algorithm matches \"%s\": see --list", name);
    if (choice.nnames == BENCH_MAX_CHOICES)
        bench_die("--name takes at most %d names", BENCH_MAX_CHOICES);
    choice.names[choice.nnames++] = name;
}

/* Keeps the list sorted. */
static void choose_len(const char *text)
{
    char *end;
    long len = strtol(text, &end, 10);
    size_t i = choice.nlens;

    if (*end || len < 1 || len > BENCH_MAX_LEN)
        bench_die("a size is 1 to %d bytes, not \"%s\"", BENCH_MAX_LEN, text);
    if (choice.nlens++ == BENCH_MAX_CHOICES)
        bench_die("--size takes at most %d sizes", BENCH_MAX_CHOICES);
    for (; i > 0 && choice.lens[i - 1] > (size_t)len; i--)
        choice.lens[i] = choice.lens[i - 1];
    choice.lens[i] = (size_t)len;
}

static void choose_each(char *list, void (*choose)(const char *item))
{
    while (list)
        choose(strsep(&list, ","));
}

static void choose_seconds(const char *text)
{
    char *end;

    seconds = strtod(text, &end);
    if (*end || !(seconds > 0))
        bench_die("--seconds takes a positive number, not \"%s\"", text);
}

static void choose_table(const char *name)
{
    size_t i = 0;

    while (strcmp(TABLES[i].name, name) != 0)
        if (++i == GM_COUNT(TABLES))
            bench_die("no table is named \"%s\": see --help", name);
    chosen_tables |= 1U << i;
}

static void parse(int argc, char **argv)
{
    static const struct option OPTIONS[] = {
        {"name", required_argument, NULL, 'n'},
        {"size", required_argument, NULL, 's'},
        {"backend", required_argument, NULL, 'b'},
        {"packets", no_argument, NULL, 'p'},
        {"seconds", required_argument, NULL, 't'},
        {"csv", required_argument, NULL, 'o'},
        {"check", no_argument, NULL, 'c'},
        {"module-dir", required_argument, NULL, 'm'},
        {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };

    for (int option; (option = getopt_long(argc, argv, "n:s:b:pt:o:cm:lh", OPTIONS, NULL)) != -1;)
        switch (option) {
        case 'n':
            choose_each(optarg, choose_name);
            break;
        case 's':
            choose_each(optarg, choose_len);
            break;
        case 'b':
            backend_name = optarg;
            choice.one_backend = true;
            break;
        case 'p':
            choice.framing = PACKET;
            break;
        case 't':
            choose_seconds(optarg);
            break;
        case 'o':
            csv_path = optarg;
            break;
        case 'c':
            check_only = true;
            break;
        case 'm':
            module_dir = optarg;
            break;
        case 'l':
            for (size_t i = 0; i < bench_nalgorithms; i++)
                puts(bench_algorithms[i].name);
            exit(0);
        case 'h':
            fputs(HELP, stdout);
            exit(0);
        default:
            bench_die("see --help");
        }
    while (optind < argc)
        choose_table(argv[optind++]);
    if (check_only && csv_path)
        bench_die("--check measures nothing for --csv to hold");
}

/* --backend must be met exactly. GMACCEL_BACKEND is a cap, as it is everywhere. */
static const char *find_backend(void)
{
    const char *wanted = backend_name ? backend_name : gm_backend_environment();
    const gm_backend *backend = gm_backend_select(wanted);

    if (!backend)
        bench_die("no back end is named \"%s\": there are " GM_BACKEND_NAMES, wanted);
    if (backend_name && !gm_setting_is(backend_name, backend->name))
        bench_die("this CPU cannot run the back end \"%s\"", backend_name);
    return backend->name;
}

/* In a build tree the module is in ../provider. */
static const char *find_module_dir(void)
{
    static const char BUILT[] = "/../provider/gmaccel.so";
    static char path[PATH_MAX + sizeof BUILT];

    if (readlink("/proc/self/exe", path, PATH_MAX) <= 0)
        return BENCH_MODULE_DIR;
    memcpy(strrchr(path, '/'), BUILT, sizeof BUILT);
    if (access(path, R_OK) != 0)
        return BENCH_MODULE_DIR;
    *strrchr(path, '/') = '\0';
    return path;
}

/* Virtual machines often hide the model's name, but not its numbers. */
static const char *describe_cpu(void)
{
    static char description[256];
    char line[256], name[128] = "", family[16] = "", model[16] = "";
    FILE *info = fopen("/proc/cpuinfo", "r");
    struct utsname system;

    while (info && fgets(line, sizeof line, info) && *line != '\n') {
        (void)sscanf(line, "model name : %127[^\"\n]", name);
        (void)sscanf(line, "cpu family : %15s", family);
        (void)sscanf(line, "model : %15s", model);
    }
    if (info)
        fclose(info);
    if (*name && *family && *model)
        snprintf(description, sizeof description, "%s (family %s, model %s)", name, family, model);
    else
        snprintf(description, sizeof description, "%s", *name ? name : uname(&system) ? "unknown" : system.machine);
    return description;
}

static void enter_contenders(const char *backend)
{
    bench_enter_evp(module_dir ? module_dir : find_module_dir(), backend);
    bench_enter_library(backend);
#ifdef BENCH_GCRYPT
    bench_enter_gcrypt();
#else
    bench_print("- libgcrypt: skipped, since it was not built in\n");
#endif
#ifdef BENCH_IPSEC_MB
    bench_enter_ipsec_mb();
#else
    bench_print("- ipsec-mb: skipped, since it was not built in (that takes version 1.3, on x86-64)\n");
#endif
    bench_enter_baselines();
}

/* Returns the number of trials. */
static size_t run_table(size_t i, FILE *csv, const char *cpu)
{
    size_t ntrials;

    bench_muted = true;
    TABLES[i].draw(&choice);
    bench_muted = false;
    ntrials = bench_count_trials();
    if (ntrials && check_only) {
        bench_print("\n%s: the output of %zu trials is right.\n", TABLES[i].title, ntrials);
    } else if (ntrials) {
        size_t nsamples = bench_run_trials(TABLES[i].name, seconds > 0 ? seconds : TABLES[i].seconds);

        bench_print("\n## %s\n\nBest of %zu samples, at %.2f GHz.\n", TABLES[i].title, nsamples, bench_hertz / 1e9);
        TABLES[i].draw(&choice);
        if (csv)
            bench_write_csv(csv, TABLES[i].name, cpu);
    }
    bench_forget_trials();
    return ntrials;
}

int main(int argc, char **argv)
{
    const char *cpu = describe_cpu(), *backend;
    size_t ntrials = 0;
    FILE *csv = NULL;

    parse(argc, argv);
    backend = find_backend();
    bench_make_data();
    bench_print("# gmaccel " GM_VERSION " on %s\n\nBuilt by " BENCH_COMPILER ". The contenders:\n\n", cpu);
    enter_contenders(backend);
    if (csv_path) {
        csv = fopen(csv_path, "w");
        if (!csv)
            bench_die("cannot write %s: %s", csv_path, strerror(errno));
        bench_write_csv_heading(csv);
    }
    for (size_t i = 0; i < GM_COUNT(TABLES); i++)
        if (!chosen_tables || (chosen_tables >> i & 1))
            ntrials += run_table(i, csv, cpu);
    bench_leave_evp();
    if (csv && (ferror(csv) || fclose(csv)))
        bench_die("cannot write %s", csv_path);
    if (fflush(stdout) || ferror(stdout))
        bench_die("cannot write the tables");
    if (ntrials == 0)
        bench_die("no row has that name and size");
    return 0;
}
