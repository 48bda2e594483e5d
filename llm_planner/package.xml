<?xml version="1.0"?>
<package format="3">
  <name>saytree_llm_planner</name>
  <version>0.3.0</version>
  <description>From words to an intent, with a language model</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-platformdirs</exec_depend>
  <exec_depend>python3-tqdm</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>
  <exec_depend>saytree_tree_engine</exec_depend>
  <!-- From pip, as the root pyproject.toml lists them: gguf, huggingface_hub, ml_dtypes, openai, safetensors, snowballstemmer, xllamacpp -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
