#!/usr/bin/env bash
# bench.sh [PART...]: times whole processes, one at a time, and prints a Markdown table a part.
# CLPROVE names the program, and FACTORS the sizes for growth.
# Memory is the peak resident size of the largest process.
set -euo pipefail
export LC_ALL=C

here=$(dirname "$(readlink -f "$0")")
clprove=${CLPROVE:-$here/../../build/bin/clprove}
workloads=(sum max scan dot transpose matmul)
verdicts=(proved refuted error unknown)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failed=0

calculate() { awk "BEGIN { printf \"$1\", $2 }"; }

# Of an odd count of numbers, given as one word.
median() { xargs -n 1 <<<"$1" | sort -n | awk '{ sorted[NR] = $1 } END { print sorted[(NR + 1) / 2] }'; }

row() {
  printf '| %-22s ' "$1"
  printf '| %12s ' "${@:2}"
  echo '|'
}

table() {
  local -a rules=()
  printf '\n## %s\n\n' "$1"
  row "${@:2}"
  for _ in "${@:3}"; do rules+=(---:); done
  row --- "${rules[@]}"
}

# Runs a command, and sets seconds, cpu, mib and status.
measure() {
  local start=$EPOCHREALTIME kib user system
  status=0
  /usr/bin/time -q -f '%M %U %S' -o "$scratch/peak" "$@" >"$scratch/output" 2>&1 || status=$?
  seconds=$(calculate %.3f "$EPOCHREALTIME - $start")
  read -r kib user system <"$scratch/peak"
  mib=$((kib / 1024))
  cpu=$(calculate %.2f "$user + $system")
}

# prove NAME FLAG...: as measure, and sets verdict. Running out of budget is a measurement too.
prove() {
  measure "$clprove" check "$here/$1".c[lu] --timeout 120 "${@:2}"
  verdict=${verdicts[status]:-crashed}
  if [[ $verdict != proved && $verdict != unknown ]]; then
    cat "$scratch/output" >&2
    failed=1
  fi
}

check_lines() { sed -n 's|^// check: ||p' "$here/$1".c[lu]; }

# Sets flags to those of a workload with about $2 times its work, for safety alone.
scale() {
  local n side
  case $1 in
    sum | max)
      [[ $1 == sum ]] && n=$((1048576 * $2)) || n=$((262144 * $2))
      flags=(--global "$n" --local 256 --buffer "in=$n" --buffer "out=$((n / 256))"
        --buffer tmp=256 --arg "groups=$((n / 256))")
      ;;
    scan)
      flags=(--global "$((131072 * $2))" --local 128 --arg "n=$((131072 * $2))" --buffer in=n
        --buffer out=n --buffer tmp=128)
      ;;
    dot)
      flags=(--global 65536 --local 256 --arg "n=$((1048576 * $2))" --buffer a=n --buffer b=n
        --buffer out=256 --buffer tmp=256)
      ;;
    transpose)
      side=$(calculate %d "16 * int(64 * sqrt($2) + 0.5)")
      flags=(--global "$side,$side" --local 16x16 --arg "n=$side" --buffer 'in=n*n'
        --buffer 'out=n*n')
      ;;
    matmul)
      side=$(calculate %d "16 * int(8 * $2 ^ (1 / 3) + 0.5)")
      flags=(--global "$side,$side" --local 16x16 --arg "n=$side" --buffer 'a=n*n'
        --buffer 'b=n*n' --buffer 'c=n*n')
      ;;
  esac
}

# Prints the launch of a workload's check line as Oclgrind takes it. Every element has four bytes.
oclgrind_input() {
  local -A given
  local -a words sizes
  local index flag parameter
  read -ra words < <(check_lines "$1")
  for ((index = 0; index < ${#words[@]}; index += 2)); do
    given[${words[index]}]=${words[index + 1]}
    given[${words[index + 1]%%=*}]=${words[index + 1]#*=}
  done
  printf '%s\n' "$here/$1.cl" "${given[--kernel]}"
  for flag in --global --local; do
    IFS=, read -ra sizes <<<"${given[$flag]},1,1"
    echo "${sizes[*]:0:3}"
  done
  tr -d '\n' <"$here/$1.cl" | sed -E 's/.*__kernel void [a-z_]+\(([^)]*)\).*/\1\n/' | tr , '\n' |
    while read -r parameter; do
      case $parameter in
        __local*) echo "<size=$((4 * given[${parameter##* }]))>" ;;
        *\**) echo "<size=$((4 * given[${parameter##* }])) fill=1>" ;;
        *) echo "<size=4> ${given[${parameter##* }]}" ;;
      esac
    done
}

versus() {
  local name peer_seconds peer_mib product=1
  table "All inputs, with results, beside Oclgrind's race check of one input" \
    workload 'Oclgrind s' 'Oclgrind MiB' 'clprove s' 'clprove MiB' ratio verdict
  for name in "${workloads[@]}"; do
    oclgrind_input "$name" >"$scratch/input.sim"
    measure oclgrind-kernel --data-races --uninitialized "$scratch/input.sim"
    ((status == 0)) || { cat "$scratch/output" >&2 && exit 1; }
    peer_seconds=$seconds peer_mib=$mib
    prove "$name"
    [[ $verdict == proved ]] || failed=1
    product="$product * $peer_seconds / $seconds"
    row "$name" "$peer_seconds" "$peer_mib" "$seconds" "$mib" \
      "$(calculate %.1f "$peer_seconds / $seconds")" "$verdict"
  done
  row 'geometric mean' '' '' '' '' "$(calculate %.1f "($product) ^ (1 / ${#workloads[@]})")" ''
}

# The sizes take turns, so that a slow spell of the machine weighs on all of them.
growth() {
  local name factor reference memory round first
  local -A timings peaks outcomes
  memory=$(awk -v cores="$(nproc)" '/^MemAvailable/ { print int($2 / 1024 / cores) }' /proc/meminfo)
  table 'The exact run as the work grows, results included; median of 5 up to 10x' \
    workload work s 'times the first' MiB verdict
  for name in "${workloads[@]}"; do
    reference=$(check_lines "$name" | sed 's/.*--against //')
    timings=() first=
    for round in {1..5}; do
      for factor in ${FACTORS:-1 10 100}; do
        ((round == 1 || factor <= 10)) || continue
        scale "$name" "$factor"
        prove "$name" "${flags[@]}" --against "$reference" --max-memory "$memory" \
          --disable summaries
        timings[$factor]+="$seconds " peaks[$factor]=$mib outcomes[$factor]=$verdict
      done
    done
    for factor in ${FACTORS:-1 10 100}; do
      seconds=$(median "${timings[$factor]}")
      first=${first:-$seconds}
      row "$name" "${factor}x" "$seconds" "$(calculate %.1f "$seconds / $first")" \
        "${peaks[$factor]}" "${outcomes[$factor]}"
    done
  done
}

# Sets seconds to the median of 11 proofs of a workload's result at $2 times its work.
prove_result() {
  local -a times=()
  scale "$1" "$2"
  for _ in {1..11}; do
    prove "$1" "${flags[@]}" --against "$(check_lines "$1" | sed 's/.*--against //')"
    times+=("$seconds")
  done
  seconds=$(median "${times[*]}")
}

large() {
  local entry usual
  table 'Large launches, results included; median of 11' \
    workload 'global size' s 'times the usual' MiB verdict
  for entry in sum:1024 max:4096 scan:8192 dot:1024 transpose:1024 matmul:32768; do
    prove_result "${entry%:*}" 1
    usual=$seconds
    prove_result "${entry%:*}" "${entry#*:}"
    row "${entry%:*}" "${flags[1]}" "$seconds" "$(calculate %.1f "$seconds / $usual")" "$mib" "$verdict"
  done
}

startup() {
  local -a times=()
  table 'A tiny check from start to exit, median of 11' workload s MiB verdict
  for _ in {1..11}; do
    prove sum --global 4 --local 4 --buffer in=4 --buffer out=1 --buffer tmp=4
    times+=("$seconds")
  done
  row 'sum of 4' "$(median "${times[*]}")" "$mib" "$verdict"
}

atomics() {
  local claim
  table 'Atomics' workload work-items s MiB verdict
  while read -ra flags; do
    [[ ${flags[*]} == *--against* ]] && claim=result || claim=safety
    prove atomics "${flags[@]}"
    row "${flags[1]}, $claim" "${flags[3]}" "$seconds" "$mib" "$verdict"
  done < <(check_lines atomics)
}

# Proves a protocol at $2 groups, in a minute at most.
prove_protocol() {
  case $1 in
    last_group_sum)
      flags=(--global "$((256 * $2))" --local 256 --arg "n=$((256 * $2))" --buffer in=n
        --buffer scratch=256 --buffer "parts=$2" --arg done=0 --buffer done=1 --buffer total=1)
      ;;
    ticket_lock)
      flags=(--global "$((64 * $2))" --local 64 --arg "n=$2" --buffer in=n --buffer total=1
        --arg 'lock=0,0')
      ;;
    lookback_scan)
      flags=(--global "$((256 * $2))" --local 256 --arg "n=$((256 * $2))" --buffer data=n
        --buffer run=256 --arg next=0 --buffer next=1 --arg status=0 --buffer "status=$2"
        --buffer "own=$2" --buffer "upto=$2")
      ;;
  esac
  prove protocols --std CL2.0 --kernel "$1" --against "$1_ref" --timeout 60 "${flags[@]}"
}

protocols() {
  local entry groups
  table 'Groups that synchronise, results included; their number doubles for up to a minute' \
    workload groups s 'CPU s' MiB verdict
  for entry in last_group_sum:256 ticket_lock:256 lookback_scan:8; do
    groups=${entry#*:}
    for (( ; ; groups *= 2)); do
      prove_protocol "${entry%:*}" "$groups"
      row "${entry%:*}" "$groups" "$seconds" "$cpu" "$mib" "$verdict"
      [[ $verdict == proved ]] || break
    done
    ((groups > ${entry#*:})) || failed=1
  done
}

floats() {
  local line
  table 'Finiteness and error bounds' workload s MiB verdict bound
  while read -r line; do
    mapfile -t flags < <(xargs -n 1 printf '%s\n' <<<"$line")
    prove floats "${flags[@]}"
    row "${flags[1]}" "$seconds" "$mib" "$verdict" \
      "$(sed -n 's/.*bound: .*<= \(.*\) \* .*/\1 * abs(exact)/p' "$scratch/output")"
  done < <(check_lines floats)
}

cuda() {
  local line walls cpus
  table 'Matrix products in CUDA at 4,096, equal to the naive one; median of 5' \
    kernel s 'CPU s' MiB verdict
  while read -r line; do
    mapfile -t flags < <(xargs -n 1 printf '%s\n' <<<"$line")
    walls='' cpus=''
    for _ in {1..5}; do
      prove sgemm "${flags[@]}"
      walls+="$seconds " cpus+="$cpu "
    done
    [[ $verdict == proved ]] || failed=1
    row "${flags[1]%%<*}" "$(median "$walls")" "$(median "$cpus")" "$mib" "$verdict"
  done < <(check_lines sgemm)
}

sizes() {
  local file
  table 'For every size' case s MiB verdict
  for file in "$here"/../cases/any-size-*/*.cl; do
    measure "$clprove" check "$file" --timeout 120
    row "$(basename "$file" .cl)" "$seconds" "$mib" "${verdicts[status]:-crashed}"
  done
}

launches() {
  local count hosts=$here/../run/hosts
  cc -O1 -o "$scratch/scalars" "$hosts/scalars.c" "$hosts/host.c" -lOpenCL
  table 'A program whose launches differ only in scalars' launches s 'report lines' verdict
  for count in 100 10000; do
    measure "$clprove" run -- "$scratch/scalars" "$count" 'out[i] = in[(i + t) % 64] + time;'
    row "$count" "$seconds" "$(wc -l <"$scratch/output")" "${verdicts[status]:-crashed}"
  done
}

# Prints a file of $1 kernels that differ, each with a check line that ends in $2, with its number
# in place of @.
many_kernels() {
  local index
  for ((index = 1; index <= $1; ++index)); do
    cat <<END
// check: --kernel k$index --global 64 --local 16 --buffer in=64 --buffer out=64 ${2//@/$index}
__kernel void k$index(__global const int *in, __global int *out) {
  __local int tile[16];
  size_t me = get_local_id(0);
  tile[me] = in[get_global_id(0)] % 1000 * $index;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = max(tile[15 - me], 0);
}
END
  done
}

kernels() {
  local claim count
  local -A walls cpus
  table 'Many kernels in one file, median of 5' \
    checks '20: s' '200: s' ratio '20: CPU s' '200: CPU s' 'CPU ratio'
  for claim in '' "--ensure 'out[0] > -@'"; do
    walls=() cpus=()
    for _ in {1..5}; do
      for count in 20 200; do
        many_kernels "$count" "$claim" >"$scratch/many.cl"
        measure "$clprove" check "$scratch/many.cl"
        ((status == 0)) || { cat "$scratch/output" >&2 && failed=1; }
        walls[$count]+="$seconds " cpus[$count]+="$cpu "
      done
    done
    for count in 20 200; do
      walls[$count]=$(median "${walls[$count]}") cpus[$count]=$(median "${cpus[$count]}")
    done
    row "safety${claim:+ and a claim}" \
      "${walls[20]}" "${walls[200]}" "$(calculate %.1f "${walls[200]} / ${walls[20]}")" \
      "${cpus[20]}" "${cpus[200]}" "$(calculate %.1f "${cpus[200]} / ${cpus[20]}")"
  done
}

parts=(versus growth large startup atomics protocols floats cuda sizes launches kernels)
for part; do
  if [[ " ${parts[*]} " != *" $part "* ]]; then
    echo "bench: there is no part '$part'; the parts are: ${parts[*]}" >&2
    exit 2
  fi
done
(($# == 0)) || parts=("$@")
echo "$("$clprove" --version), $(nproc) cores of$(grep -m 1 'model name' /proc/cpuinfo | cut -d: -f2)"
for part in "${parts[@]}"; do "$part"; done
((failed == 0))
