<root BTCPP_format="4">
  <BehaviorTree ID="Charge"><Sequence><IsDocked/><SubTree ID="Finish"/></Sequence></BehaviorTree>
  <BehaviorTree ID="Finish"><Unplug/></BehaviorTree>
</root>
