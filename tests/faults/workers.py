"""A consumer group: the real stages, shared out afresh at each rebalance."""

from functools import partial

from gv_stream.arena.live.elements import ElementsScorer
from gv_stream.arena.live.occupancy import Occupancy
from gv_stream.arena.live.ratings import RatingsScorer
from gv_stream.arena.live.scorer import Surroundings
from gv_stream.arena.live.stage import Runner
from gv_stream.arena.log import ELEMENTS, MATCHES, RATINGS, partitions_of

CHECK_EVERY = 2  # seconds


class Worker:
    """One stage. The stream that feeds it drops, repeats and reorders messages."""

    has_work = True

    def __init__(self, group, owned):
        self._group, self.owned = group, owned
        self.runner = Runner(partial(group.make_stage, owned), None, group.generation)

    def __str__(self):
        return f"worker of {' '.join(map(str, self.owned))} in generation {self.runner.generation}"

    def step(self):
        chance, stage = self._group.world.chance, self.runner.stage
        recent = [m for p in stage.follower.position for m in self._group.log.messages[p][-3:]]
        for message in chance.choices(recent, k=chance.randrange(6)) if recent else ():
            stage.follower.offer(message)
        self.runner.step(0)
        self._group.alarms += getattr(stage, "alarms", 0)

    def restart(self):
        self._group.replace(self)


class Group:
    def __init__(self, world, log, view):
        self.world, self.log = world, log
        self._around = Surroundings(log, view, lambda: world.now, CHECK_EVERY)
        self.generation = self.alarms = 0
        self.members, self.replaced = [], []  # the latter have not heard of it, and keep running
        self.rebalance([MATCHES, RATINGS, ELEMENTS])

    def make_stage(self, owned):
        if owned[0].topic == MATCHES:
            return Occupancy(self.log, owned, CHECK_EVERY, self.world.now)
        return (RatingsScorer if owned[0].topic == RATINGS else ElementsScorer)(self._around, owned)

    def rebalance(self, topics):
        chance = self.world.chance
        for worker in [worker for worker in self.members if worker.owned[0].topic in topics]:
            self.members.remove(worker)
            if self.world.happens(f"a replaced worker of {worker.owned[0].topic} runs on", 0.6):
                self.replaced.append(worker)
            else:
                self.world.processes.remove(worker)
        for topic in topics:
            partitions = partitions_of(self.log, topic)
            workers = min(len(partitions), chance.choice([1, 1, 2]))
            self._join([partitions[number::workers] for number in range(workers)])

    def replace(self, worker):
        if worker in self.members:
            self.members.remove(worker)
            self._join([worker.owned])
        elif worker in self.replaced:
            self.replaced.remove(worker)
        if worker in self.world.processes:
            self.world.processes.remove(worker)

    def restart_all(self):
        for worker in self.members + self.replaced:
            self.replace(worker)

    def _join(self, shares):
        self.generation += 1
        for worker in self.members:
            worker.runner.generation = self.generation
        joined = [Worker(self, owned) for owned in shares]
        self.members += joined
        self.world.processes += joined
