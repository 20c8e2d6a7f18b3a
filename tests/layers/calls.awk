# Turns the output of nm and objdump into lines of "FILE NAME FILE NAME", apart by tabs: the first
# calls the second. Taking a function's address counts as calling it, also by way of a table, whose
# FILE is empty. An inline function belongs to its header.

# nm: "OBJECT:ADDRESS t NAME<tab>FILE:LINE"
match($0, /:[0-9a-f]+ [tT] [^\t]+\t/) {
    owner = substr($0, 1, RSTART - 1)
    split(substr($0, RSTART, RLENGTH - 1), words, " ")
    file = substr($0, RSTART + RLENGTH)
    sub(/:[0-9]+$/, "", file)
    while (sub(/\/[^\/.][^\/]*\/\.\.\//, "/", file) || sub(/\/\.\//, "/", file)) {}
    if (index(file, root) == 1) {
        file = substr(file, length(root) + 1)
    }
    function_in[owner, ".text." words[3]] = file "\t" words[3]
    next
}

match($0, /: +file format /) {
    object = substr($0, 1, RSTART - 1)
    section = ""
    next
}

# A symbol: "ADDRESS FLAGS SECTION<tab>SIZE NAME"
/^[0-9a-f]+ .*\t[0-9a-f]+ / {
    split($0, halves, "\t")
    home = words[split(halves[1], words, " ")]
    if (home ~ /^\.(text|data)/) {
        own[object, $NF] = node(home)
        if ($2 == "g") {
            global[$NF] = node(home)
        }
    }
    next
}

/^RELOCATION RECORDS FOR / {
    section = substr($4, 2, length($4) - 3)
    next
}

section ~ /^\.(text|data)/ && $2 ~ /^R_/ {
    symbol = $3
    sub(/[-+]0x[0-9a-f]+$/, "", symbol)
    if ((object, symbol) in own) {
        print node(section) "\t" own[object, symbol]
    } else {
        outward[node(section), symbol]
    }
}

function node(name) {
    return (object, name) in function_in ? function_in[object, name] : "\t" object name
}

END {
    for (call in outward) {
        split(call, ends, SUBSEP)
        if (ends[2] in global) {
            print ends[1] "\t" global[ends[2]]
        }
    }
}
