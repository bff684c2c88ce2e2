<?xml version="1.0" encoding="UTF-8"?>
<root versionMajor="1" versionMinor="6">
  <kernel name="scale" language="ip_c" hwControlProtocol="ap_ctrl_hs">
    <args>
      <arg name="from" addressQualifier="1" id="0" port="m_axi_gmem" size="0x8" offset="0x010"/>
      <arg name="window" addressQualifier="0" id="1" port="s_axi_control" size="0x4" offset="0x01C"/>
      <arg name="to" addressQualifier="1" id="2" port="m_axi_gmem" size="0x8" offset="0x024"/>
      <arg name="key" addressQualifier="0" id="3" port="s_axi_control" size="0xC" offset="0x030"/>
      <arg name="log_out" addressQualifier="4" id="4" port="log_out" size="0x4" offset="0x0"/>
    </args>
  </kernel>
</root>
