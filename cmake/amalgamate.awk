# usage: awk -v out=FOLDER -f cmake/amalgamate.awk FILE...
#
# Joins the core's files into bramble.c and bramble.h. A name that a .c file keeps to itself gets
# that file's number if another file uses it too. This relies on clang-format's layout: whatever is
# at file scope starts in the first column.

function locate(name, includer,    folder, line, i, places) {
    folder = includer
    sub(/[^\/]*$/, "", folder)
    if (sub(/^\.\.\//, "", name)) {
        sub(/[^\/]*\/$/, "", folder)
    }
    split(folder " src/ include/", places, " ")
    for (i = 1; i <= 3; i++) {
        if ((places[i] name) in line_count || (getline line < (places[i] name)) > 0) {
            close(places[i] name)
            return places[i] name
        }
    }
    print includer ": cannot find " name > "/dev/stderr"
    exit 1
}

function load(path,    line) {
    if (path in line_count) {
        return
    }
    line_count[path] = 0
    while ((getline line < path) > 0) {
        text[path, ++line_count[path]] = line
    }
    close(path)
}

function last_word(line) {
    match(line, /[A-Za-z0-9_]+ *$/)
    line = substr(line, RSTART)
    sub(/ *$/, "", line)
    return line
}

function own(path, name) {
    if (name != "" && !((path, name) in owned)) {
        owned[path, name] = 1
        owners[name]++
    }
}

function find_names(path,    i, line, in_enum) {
    for (i = 1; i <= line_count[path]; i++) {
        line = text[path, i]
        if (line ~ /^(typedef )?(struct|union|enum)( [A-Za-z0-9_]+)? \{/) {
            in_enum = line ~ /^(typedef )?enum/
            sub(/ \{.*/, "", line)
            if (last_word(line) !~ /^(struct|union|enum|brm_.*)$/) {
                own(path, last_word(line))
            }
        } else if (line ~ /^\}/) {
            in_enum = 0
            sub(/[[;=].*/, "", line)
            own(path, line ~ /[A-Za-z0-9_] *$/ ? last_word(line) : "")
        } else if (in_enum && match(line, /^    [A-Z][A-Z0-9_]*/)) {
            own(path, substr(line, 5, RLENGTH - 4))
        } else if (line ~ /^(static|typedef|BRM_[A-Z_]+) /) {
            if (line !~ /[[(;={]/) {
                line = line " " text[path, i + 1]
            }
            sub(/\(\*(const )?/, " ", line)
            sub(/[[();={].*/, "", line)
            if (last_word(line) !~ /^(struct|union|enum)$/) {
                own(path, last_word(line))
            }
        }
    }
}

# Leaves strings, comments and the names of members alone.
function rename(path, line,    done, word) {
    in_struct = line ~ /^[a-z].*(struct|union)( [A-Za-z0-9_]+)? \{$/ || (in_struct && line !~ /^\}/)
    while (match(line, /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|\/\/.*|(\.|->)?[A-Za-z0-9_]+/)) {
        word = substr(line, RSTART, RLENGTH)
        done = done substr(line, 1, RSTART - 1) word
        line = substr(line, RSTART + RLENGTH)
        if ((path, word) in owned && owners[word] > 1 &&
            !(in_struct && word ~ /^[a-z]/ && line ~ /^([[;,]|\)\(| :)/)) {
            done = done "_" number[path]
        }
    }
    return done line
}

function emit(path, target,    i, line, words, macros) {
    if (path in is_emitted) {
        return
    }
    is_emitted[path] = 1
    load(path)
    target = path ~ /^include\/bramble\/[^\/]*$/ ? header : target
    for (i = 1; i <= line_count[path]; i++) {
        line = text[path, i]
        if (split(line, words, "\"") == 3 && words[1] == "#include ") {
            emit(locate(words[2], path), target)
        } else if (path ~ /\.c$/) {
            line = rename(path, line)
            print line > target
            if (split(line, words, /[ (]/) > 1 && words[1] == "#define") {
                macros = macros "#undef " words[2] "\n"
            }
        } else {
            print line > target
        }
    }
    printf "%s", macros > target
}

function begin_file(target,    line) {
    print "// Bramble's core, generated from its sources.\n//" > target
    while ((getline line < "LICENSE") > 0) {
        print "//" (line == "" ? "" : " " line) > target
    }
    close("LICENSE")
}

BEGIN {
    header = out "/bramble.h"
    source = out "/bramble.c"
    begin_file(header)
    begin_file(source)
    print "#include \"bramble.h\"\n" > source
    print "// A fused multiply-add would make a run depend on the processor." > source
    print "#if defined(__clang__)\n#pragma STDC FP_CONTRACT OFF" > source
    print "#elif defined(__GNUC__)\n#pragma GCC optimize(\"fp-contract=off\")" > source
    print "#elif defined(_MSC_VER)\n#pragma fp_contract(off)\n#endif" > source
    for (n = 1; n < ARGC; n++) {
        number[ARGV[n]] = n
        load(ARGV[n])
        find_names(ARGV[n])
    }
    emit("include/bramble/bramble.h", header)
    for (n = 1; n < ARGC; n++) {
        if (ARGV[n] ~ /\.c$/) {
            print "\n// " ARGV[n] > source
            emit(ARGV[n], source)
        }
    }
}
