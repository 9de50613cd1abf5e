#!/bin/bash
# Simulates a set of exams as a SLURM array, with one GPU for each task. The task that ends last writes the tables.
# A task goes on with its share whenever the time limit interrupts it, up to 20 times.
#
#   sbatch --array=0-7 jobs/exams.sbatch reports/ --out audit
#
# The array's numbers must be consecutive. To finish after a task has failed, submit the whole array again.
# The arguments go to kerma exams. KERMA names the program.
#SBATCH --job-name=kerma-exams
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=16
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append

srun --mpi=none --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores "${KERMA:-build/kerma}" exams "$@" \
  --task $((${SLURM_ARRAY_TASK_ID:-0} - ${SLURM_ARRAY_TASK_MIN:-0})) --tasks "${SLURM_ARRAY_TASK_COUNT:-1}"
status=$?
if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < 20)); then scontrol requeue "$SLURM_JOB_ID"; fi
exit "$status"
