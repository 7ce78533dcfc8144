from sb3_contrib import MaskablePPO

from avinas_cli import PolicyBot


class Trained(PolicyBot):
    model = MaskablePPO.load("policy.zip", device="cpu")

    def act(self, observation, mask):
        return self.model.predict(observation, action_masks=mask, deterministic=True)[0]
