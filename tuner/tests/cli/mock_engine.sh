#!/bin/sh
# A UCI engine that plays 1. Nf3 Nf6 2. Ng1 Ng8 for ever, with the fault that $1 names.
# With $2, the fault comes only while that file does not exist, and makes it.
fault=$1
echo $$ >>pids
while read -r command rest; do
    case $command in
    uci) printf 'option name Skill type spin default 1 min 0 max 9\nuciok\n' ;;
    isready) echo readyok ;;
    position) plies=$(echo "$rest" | grep -o '[fg][1368][fg][1368]' | wc -l) ;;
    quit) exit ;;
    go)
        now=$fault
        if [ -n "$2" ] && ! mkdir "$2" 2>/dev/null; then now=none; fi
        case $now in
        silent) sleep 60 ;;
        late) sleep 0.6 ;;
        sleepy) [ "$plies" -gt 1 ] || sleep 0.8 ;;
        exits) echo 'no network file' >&2 && exit 3 ;;
        killed) kill -s KILL $$ ;;
        waits) until [ -e go-on ]; do sleep 0.02; done ;;
        bounded) printf 'info score cp 11\ninfo score cp 900 lowerbound\n' ;;
        vague) echo 'info score cp 40 upperbound' ;;
        floods) yes 'info string so much to say, and no time at all in which to say it' ;;
        babbles) echo 'bestmove ????' && continue ;;
        lazy) echo 'info depth 1 score cp 0 nodes 6' ;;
        gloomy) echo 'info score cp -2000' ;;
        esac
        echo "bestmove $(echo g1f3 g8f6 f3g1 f6g8 | cut -d ' ' -f $((plies % 4 + 1)))"
        ;;
    esac
done
