#!/bin/sh
# An XBoard engine that plays 1. Nf3 Nf6 2. Ng1 Ng8 for ever, with the habit that $1 names.
habit=$1
echo $$ >>"pids-$habit"
[ "$habit" != late_start ] || sleep 1
[ "$habit" != small_buffer ] || sleep 1.9
room=800
while read -r command rest; do
    case $command/$habit in
    protover/first_version | protover/late_start) ;;
    protover/no_done) echo 'feature ping=1 setboard=1' ;;
    protover/slow) echo 'feature done=0' && sleep 2.5 && echo 'feature ping=1 setboard=1 done=1' ;;
    protover/no_ping) echo 'feature setboard=1 done=1' ;;
    protover/no_reuse) echo 'feature ping=1 setboard=1 reuse=0 done=1' ;;
    protover/*) echo 'feature ping=1 setboard=1 done=1' ;;
    easy/small_buffer) [ $((room -= 1)) -gt 0 ] || exit 1 ;;
    nps/brittle) exit 1 ;;
    ping/*) echo "pong $rest" ;;
    sd/no_sd | sd/no_depth | depth/no_depth) echo "Error (unknown command): $command" ;;
    new/*) plies=0 ;;
    [fg][1368][fg][1368]/*) plies=$((plies + 1)) ;;
    quit/*) exit ;;
    go/*)
        case $plies/$habit in
        7/claims | [01]/lies) echo '1/2-1/2 {Draw by repetition}' && continue ;;
        [01]/mates) echo '2 9997 1 20 g1f3' ;;
        0/several) printf '3 50 1 20 1. Nf3\n3 -400 1 30 1. Kd1\n' ;;
        esac
        echo "move $(echo g1f3 g8f6 f3g1 f6g8 | cut -d ' ' -f $((plies % 4 + 1)))"
        plies=$((plies + 1))
        # A result after the game's last move must not be taken for one of the next game.
        if [ "$plies" = 8 ]; then echo '0-1 {White resigns}'; fi
        ;;
    esac
done
