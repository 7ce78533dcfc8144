import joblib
import numpy as np
import onnxruntime
from onnx import TensorProto, helper
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor

from avinas_cli import Bot

# All cores, and the neighbours, make scikit-learn look into /sys and /proc.
FOREST = RandomForestRegressor(4, random_state=0, n_jobs=-1).fit([[0], [11]], [0, 11])
NEIGHBOURS = KNeighborsRegressor(1, algorithm="brute").fit([[0], [11]], [0, 11])
assert joblib.Parallel(2)(joblib.delayed(abs)(-one) for one in range(99)) == list(range(99))
GIVEN, NEGATED = (helper.make_tensor_value_info(name, TensorProto.DOUBLE, [None]) for name in "xy")
GRAPH = helper.make_graph([helper.make_node("Neg", ["x"], ["y"])], "negate", [GIVEN], [NEGATED])
MODEL = helper.make_model(GRAPH, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])


class Learnt(Bot):
    def __init__(self):
        self.session = onnxruntime.InferenceSession(MODEL.SerializeToString())

    def play(self, view):
        worth = FOREST.predict([[card.points] for card in view.legal_cards])
        worth += NEIGHBOURS.predict([[float(card.points)] for card in view.legal_cards])
        return view.legal_cards[int(np.argmax(self.session.run(None, {"x": worth})[0]))]
