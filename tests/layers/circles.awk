# Reads the lines of calls.awk. Fails for each set of functions that can all reach one another, if it
# lies in more than `most` files and not all of those match `exempt`.
BEGIN { FS = "\t" }

function number(file, name) {
    if (!((file, name) in numbers)) {
        numbers[file, name] = ++count
        file_of[count] = file
        name_of[count] = name
        located += file != ""
    }
    return numbers[file, name]
}

{
    caller = number($1, $2)
    callee[caller, ++calls[caller]] = number($3, $4)
}

# Tarjan's strongly connected components.
function visit(from,    i, to) {
    order[from] = lowest[from] = ++visited
    stack[++depth] = from
    for (i = 1; i <= calls[from]; i++) {
        to = callee[from, i]
        if (!(to in order)) {
            visit(to)
        }
        if (!(to in circle_of) && lowest[to] < lowest[from]) {
            lowest[from] = lowest[to]
        }
    }
    if (lowest[from] == order[from]) {
        do {
            to = stack[depth--]
            circle_of[to] = from
            if (file_of[to] != "" && !spans[from, file_of[to]]++) {
                files[from, ++file_count[from]] = file_of[to]
                is_judged[from] += file_of[to] !~ exempt
            }
        } while (to != from)
    }
}

function describe(from,    i, to, text) {
    for (i = 1; i <= calls[from]; i++) {
        to = callee[from, i]
        if (circle_of[to] == circle_of[from]) {
            text = text " " (file_of[to] == "" ? "(a table)" : name_of[to])
        }
    }
    print "    " name_of[from] " ->" text
}

function report(circle,    i, member) {
    print "A circle of calls spans " file_count[circle] " files, and may span " most ":"
    for (i = 1; i <= file_count[circle]; i++) {
        print "  " files[circle, i]
        for (member = 1; member <= count; member++) {
            if (circle_of[member] == circle && file_of[member] == files[circle, i]) {
                describe(member)
            }
        }
    }
}

END {
    if (!located) {
        print "Found no calls: were the objects compiled with -g1 -ffunction-sections?"
        exit 1
    }
    for (n = 1; n <= count; n++) {
        if (!(n in order)) {
            visit(n)
        }
    }
    for (n = 1; n <= count; n++) {
        if (file_count[n] > most && is_judged[n]) {
            report(n)
            failed = 1
        }
    }
    exit failed
}
