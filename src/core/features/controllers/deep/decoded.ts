// What unifi's own decoders know of replies, beyond the specs and schemas from which
// vocabulary.generated.json is derived. Add to it when a tool starts to read a new path or field.
import { CLASSIC_STATES } from '../../../unifi/device-states.ts';

interface Decoded {
  fields: string[];
  /** By `owner.field`, where the owner is the enclosing field, or else the collection. */
  enums: Record<string, string[]>;
}

const words = (text: string) => text.trim().split(/\s+/);

const REPORTS = words('5minutes hourly daily monthly').flatMap((interval) =>
  words('site ap gw user').map((scope) => `${interval}.${scope}`),
);

export const DECODED_SEGMENTS = [
  ...REPORTS,
  ...words(`
    ea proxy network protect innerspace integration api v2 developer s site self stat rest cmd list
    get active admin alarm all animations backup client-connection connections described-features device-basic
    event health history ips report rogueap session sitemgr speedtest sta stadpi sysinfo system
    system-log tag traffic voucher 5m 1h`),
];

const nothing: Decoded = { fields: [], enums: {} };

export const DECODED = {
  network: nothing,
  protect: nothing,
  access: nothing,
  cloud: { fields: words('externalIp isInstalled isRunning portUp wans'), enums: {} },
  classic: {
    fields: words(`
      activity_seconds ap ap_name app application archived attr_hidden_id attr_no_delete attrs
      authorized autobackup availability band by_app bytes_received bytes_transmitted cat category
      client client_usage_by_app cmd connections console_display_version create_time datetime days
      default_zone desc display_name download_mbps downtime duration email end format gw gw_mac
      gw_name gw_system-stats gw_version hardware health ip_addrs is_rogue is_super is_ubnt
      isp_name isp_organization latency_average latency_ms member_table message_raw msg origin_id
      origin_type pageNumber pageSize page_number parameters permissions predefined quota roles
      rundate severity shortname site_desc site_name site_to_site_enabled site_to_site_num_active
      site_to_site_num_inactive size speedtest-status start subcategory sw time_created timestamp
      total_bytes total_element_count total_page_count ubnt_device_type update_available
      upgrade_to_firmware upload_mbps uptime_stats usage_by_app used user wan-rx_bytes
      wan-tx_bytes wan1 wan2 wan3 wan4 x_shadow xput_download xput_upload zone_key`),
    enums: {
      'all.severity': words('INFO LOW MEDIUM WARNING HIGH VERY_HIGH'),
      'device.state': [...CLASSIC_STATES.keys()].map(String),
      'device.type': words('uap usw ugw usg udm ucg uxg'),
      'health.status': words('ok warning error unknown'),
      'health.subsystem': words('wan www lan wlan vpn'),
      'meta.rc': words('ok error'),
      'roles.role': words('admin readonly hotspot'),
      'sta.radio': words('ng na 6e ad'),
    },
  },
} satisfies Record<string, Decoded>;

/** Maps whose keys are data, such as the names of a gateway's uplinks. */
export const KEYED_BY_VALUE = words('ap gw sw parameters uptime_stats wans');

/** Words that the decoders look for, in fields that hold other text too. */
export const CONSTANTS = words(`
  network protect access innerspace get-admins list-backups SUCCESS wire wireless 5m 1h
  internal external gateway vpn hotspot dmz SECURITY SECURITY_INTRUSION_PREVENTION
  ADMIN CLIENT DEVICE DST_CLIENT DST_IP SIGNATURE SRC_CLIENT SRC_IP
  api.err.IdInvalid api.err.Invalid api.err.LoginRequired api.err.NoPermission api.err.NoSiteContext
  api.err.NotFound api.err.UnknownDevice api.err.UnknownStation
  api.firewall.zone-based-firewall-not-configured`);
