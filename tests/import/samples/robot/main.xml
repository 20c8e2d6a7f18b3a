<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><Sequence><SubTree ID="Charge"/><SubTree ID="Finish"/></Sequence></BehaviorTree>
  <BehaviorTree ID="Finish"><Park/></BehaviorTree>
</root>
