#include "source/build_options.h"

#include "support/error.h"

#define SPACES " \t\n\r\v\f"

/* clang reads more options from the file that a word names after an @, even if the word is an
 * option's value. */
#define PATH "[^-@].*"
#define MACRO "[A-Za-z_].*"
#define VENDORS "-(cl|ze|nv|qcom)-(?!.*dump)[\\w-]+"

/* The options that are one word. */
static const char *const whole[] = {
    /* OpenCL's */
    ("-[DU]" MACRO),
    ("-(I|iquote|isystem(?!-))" PATH),
    "-(w|g|create-library|enable-link-options)",
    "-(cl-std|std|spir-std|cl-nv-cstd)=[\\w.+]+",
    /* OpenCL's other flags, and most of NVIDIA's, Intel's and Qualcomm's. No value is a file. */
    (VENDORS "(=(\\d+|true|false))?"),
    "-cl-nv-arch=\\w+",
    "-cl-ext=[\\w,+-]+",
    /* Warnings. With a comma, as in -Wp,-MD, they would be options for another tool. */
    "-W[\\w#+-]+(=[\\w#+-]+)?",
    "-pedantic(-errors)?",
    "-ferror-limit=\\d+",
    /* Optimisation and debugging */
    "-O[0-5sz]?",
    "-g([0-3]|line-tables-only)",
    "-f(no-)?(fast-math|finite-math-only|unsafe-math-optimizations|signed-zeros|strict-aliasing)",
    "-f(no-)?(unroll-loops|inline|inline-functions|vectorize|slp-vectorize|builtin|wrapv)",
    "-ffp-contract=(on|off|fast)",
    "-m(32|64)",
    "-x(cl|clc\\+\\+|clcpp|spir)",
    /* AMD's */
    "-f(no-)?bin-(source|llvmir|amdil|hsail|exe|encrypt)",
    "-m(no-)?(cumode|wavefrontsize64|unsafe-fp-atomics|xnack|sram-ecc)",
    "-mcode-object-version=\\d+",
    "-(legacy|fuse-native(=\\w+)?)",
    /* Arm's */
    "-f(no-)?kernel-(vectorizer|unroller)(=\\d+)?",
    "-fregister-allocation=[\\w:,]+",
    /* Intel's for CPUs */
    "-(profiling|auto-prefetch-level=\\d)",
};

/* The options whose value is the next word. */
static const struct {
    const char *name, *value;
} separate[] = {
    {"-[DU]", MACRO},
    {"-(I|iquote|isystem|include)", PATH},
    {"-x", "cl|clc\\+\\+|clcpp|spir"},
    {"-cl-nv-arch", "sm_\\w+"},
    {VENDORS, "\\d+"},
};

GStrv options_split(const char *options)
{
    GStrv words = NULL;
    if (options && g_shell_parse_argv(options, NULL, &words, NULL))
        return words;
    return g_strsplit_set(options ? options : "", SPACES, -1);
}

/* Each pattern is compiled once, since every case's options come here. */
static bool matches(const char *pattern, const char *word)
{
    static GMutex lock;
    static GHashTable *compiled;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        g_autofree char *all = g_strconcat("\\A(?:", pattern, ")\\z", NULL);
        regex = g_regex_new(all, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
        g_hash_table_insert(compiled, (void *)pattern, regex);
    }
    return g_regex_match(regex, word, 0, NULL);
}

size_t build_option_length(char *const *words)
{
    for (size_t i = 0; words[1] && *words[1] != '-' && i < G_N_ELEMENTS(separate); i++) {
        if (matches(separate[i].name, words[0]) && matches(separate[i].value, words[1]))
            return 2;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(whole); i++) {
        if (matches(whole[i], words[0]))
            return 1;
    }
    return 0;
}

static bool takes_value(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(separate); i++) {
        if (matches(separate[i].name, word))
            return true;
    }
    return false;
}

static bool refuse(char *const *words, GError **error)
{
    if (takes_value(words[0]) && words[1])
        return fail(error, "the build option '%s' cannot take '%s'", words[0], words[1]);
    if (takes_value(words[0]))
        return fail(error, "the build option '%s' lacks its value", words[0]);
    return fail(error,
                "the build option '%s' is refused: clvet passes on only OpenCL's and drivers' own "
                "options, and none that writes a file",
                words[0]);
}

static bool check_words(const char *options, GError **error)
{
    g_auto(GStrv) words = options_split(options);

    for (char **word = words; *word;) {
        size_t length = **word ? build_option_length(word) : 1;
        if (length == 0)
            return refuse(word, error);
        word += length;
    }
    return true;
}

/* Compilers disagree about quotes and backslashes, and Oclgrind ignores them. Whichever way they
 * go, a word starts where one of these pieces does. */
static bool check_pieces(const char *options, GError **error)
{
    g_autoptr(GString) bare = g_string_new(options);
    g_string_replace(bare, "\"", "", 0);
    g_string_replace(bare, "'", "", 0);
    g_string_replace(bare, "\\", "", 0);
    g_auto(GStrv) pieces = g_strsplit_set(bare->str, SPACES, -1);

    for (char **piece = pieces; *piece; piece++) {
        const char *name = *piece + strspn(*piece, "-");
        bool is_option = name > *piece && (g_ascii_isalpha(*name) || *name == '#' || *name == '_');
        if (**piece == '@' || (is_option && !build_option_length(piece) && !takes_value(*piece)))
            return fail(error,
                        "the build option '%s' is refused: some compilers ignore quotes, and would "
                        "take it for an option of its own",
                        *piece);
    }
    return true;
}

bool build_options_check(const char *options, GError **error)
{
    if (!options)
        return true;
    /* A shell joins the two lines into one word, which no piece would show. */
    if (strstr(options, "\\\n"))
        return fail(error, "build options cannot have a backslash at the end of a line");
    return check_words(options, error) && check_pieces(options, error);
}
