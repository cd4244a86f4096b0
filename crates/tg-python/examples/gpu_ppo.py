"""stable-baselines3's PPO, with its gradient steps replayed on a GPU as one CUDA graph.

With networks this small, the stock update spends its time launching kernels and waiting for them.
Here rollouts stay on the processor, and the GPU is waited for once in each. A test holds the result
equal to the stock update's. It takes MlpPolicy with Box spaces, and logs no losses.
"""

import copy
import gc
import math
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO

# A graph is captured only once the optimiser and the allocator have settled.
EAGER_STEPS = 3


class GpuPPO(PPO):
    """`device` is where the gradient steps are taken. Anywhere but on a GPU, they run eagerly."""

    def __init__(self, *args: Any, device: str = "cuda", **options: Any) -> None:
        super().__init__(*args, device="cpu", **options)
        if self.clip_range_vf or self.target_kl or self.use_sde or not self.normalize_advantage:
            raise ValueError("clip_range_vf, target_kl, use_sde and normalize_advantage are fixed")
        if self.n_steps * self.n_envs % self.batch_size:
            raise ValueError("batch_size must divide the steps in a rollout")
        self.twin = copy.deepcopy(self.policy).to(device)
        self.rate = torch.tensor(0.0, device=device)
        self.adam = torch.optim.Adam(
            self.twin.parameters(), self.rate, eps=1e-5, fused=True, capturable=self.rate.is_cuda
        )
        self.widths = [*self.observation_space.shape, *self.action_space.shape, 1, 1, 1]
        self.minibatch = torch.zeros(self.batch_size, sum(self.widths), device=device)
        self.graph: Any = None
        self.eager_steps = 0

    def train(self) -> None:
        buffer, device = self.rollout_buffer, self.rate.device
        fields = (buffer.observations, buffer.actions, buffer.log_probs, buffer.returns)
        columns = [buffer.swap_and_flatten(field) for field in (*fields, buffer.advantages)]
        rows = torch.as_tensor(np.hstack(columns), device=device)
        orders = np.stack([np.random.permutation(len(rows)) for _ in range(self.n_epochs)])  # noqa: NPY002
        minibatches = rows[torch.as_tensor(orders, device=device).view(-1, self.batch_size)]
        spread, mean = torch.std_mean(minibatches[..., -1], 1, keepdim=True)
        minibatches[..., -1] = (minibatches[..., -1] - mean) / (spread + 1e-8)
        self.rate.fill_(self.lr_schedule(self._current_progress_remaining))
        for minibatch in minibatches:
            self.minibatch.copy_(minibatch)
            self.descend()
        learned = torch.nn.utils.parameters_to_vector(self.twin.parameters()).detach().cpu()
        torch.nn.utils.vector_to_parameters(learned, self.policy.parameters())

    def descend(self) -> None:
        """One gradient step on `self.minibatch`."""
        if not self.rate.is_cuda:
            self.gradient_step()
        elif self.eager_steps < EAGER_STEPS:
            self.eager_steps += 1
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):
                self.gradient_step()
            torch.cuda.synchronize()
        else:
            if self.graph is None:
                gc.collect()  # Freeing an earlier model's graph during a capture would spoil it.
                self.graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self.graph):
                    self.gradient_step()
            self.graph.replay()

    def gradient_step(self) -> None:
        seen, actions, old_log_prob, returns, advantages = self.minibatch.split(self.widths, 1)
        twin, clip = self.twin, self.clip_range(1.0)
        for_action, for_value = twin.mlp_extractor(seen)
        surprise = (actions - twin.action_net(for_action)) / twin.log_std.exp()
        log_width = twin.log_std.sum() + actions.shape[1] * 0.5 * math.log(2 * math.pi)
        log_prob = -0.5 * surprise.square().sum(1, keepdim=True) - log_width
        ratio = (log_prob - old_log_prob).exp()
        gain = torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip, 1 + clip)).mean()
        loss = (
            self.vf_coef * torch.nn.functional.mse_loss(twin.value_net(for_value), returns) - gain
        )
        if self.ent_coef:
            loss = loss - self.ent_coef * log_width
        self.adam.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(twin.parameters(), self.max_grad_norm)
        self.adam.step()
